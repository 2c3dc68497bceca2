// It undoes each step of reading for the new keys, so that they fit the nodes' own pivots,
// pre-rotations, rotation orders and inherit modes.
#include "io/fbx/read/hand_back.h"

#include "io/fbx/animation.h"
#include "io/fbx/read/deformers.h"
#include "io/fbx/read/nodes.h"
#include "io/fbx/read/resave.h"

namespace vatbake::io {
namespace fbx {
namespace {

constexpr double same_duration = 1e-4;  // s

using Target = std::pair<size_t, Property>;

/// What `clip` keys differently from `before`, which is null for a new clip.
std::set<Target> changes_in(const Clip& clip, const Clip* before) {
  std::map<Target, const Track*> old;
  for (size_t i = 0; before != nullptr && i < before->tracks.size(); ++i)
    old[{before->tracks[i].node, before->tracks[i].property}] = &before->tracks[i];
  std::set<Target> changes;
  for (const Track& track : clip.tracks) {
    const auto same = old.extract({track.node, track.property});
    if (same.empty() || same.mapped()->times != track.times ||
        same.mapped()->values != track.values)
      changes.emplace(track.node, track.property);
  }
  for (const auto& [target, track] : old) changes.insert(target);
  return changes;
}

/// Editors and engines sample a take at the file's rate, so that must be the rate of the new keys.
void state_rate(Scene& scene, double fps) {
  if (std::abs(stated_rate(scene.settings) - fps) < 1e-3) return;
  Record& properties = child_of(child_of(*scene.root, "GlobalSettings"), "Properties70");
  properties.children.remove_if([](const Record& old) {
    return old.text() == "TimeMode" || old.text() == "CustomFrameRate";
  });
  set_frame_rate(properties, fps);
}

class TakeWriter {
 public:
  TakeWriter(Scene& scene, std::span<const SourceNode> nodes, const ModelFile& file, double fps)
      : scene_(scene), nodes_(nodes), file_(file), fps_(fps), document_(first_free_id(scene)) {}

  /// `take` is the one that it replaces, or null.
  void write(const Clip& clip, const Take* take, std::span<const Take> all) {
    const std::vector<double> times = frame_times(duration_of(clip), fps_);
    LayerWriter layer = take == nullptr
                            ? add_stack(document_, clip, times)
                            : LayerWriter{document_, take->stack->children("AnimationLayer")[0]->id,
                                          ticks_of(times, take->start)};
    if (take == nullptr || std::abs(times.back() - take->duration) > same_duration)
      state_range(take, clip.name, layer.ticks[0], layer.ticks.back());
    const auto before = std::ranges::find(file_.model.clips, clip.name, &Clip::name);
    const std::set<Target> changes =
        changes_in(clip, take == nullptr || before == file_.model.clips.end() ? nullptr : &*before);
    const std::vector<std::array<bool, 3>> wanted =
        parts_to_key(changes, take == nullptr ? all : std::span<const Take>());
    std::vector<std::vector<std::vector<float>>> curves = curves_of(clip, times, wanted);
    for (size_t i = 0; i < curves.size(); ++i) {
      if (!curves[i].empty())
        animate(layer, take, *nodes_[i / 3].element, part_names.at(i % 3),
                std::string(1, "TRS"[i % 3]), std::move(curves[i]));
    }
    for (const SourceNode& node : nodes_) {
      if (changes.contains({node.index, Property::morph}))
        animate_shapes(layer, take, node, clip, times);
    }
  }

  void apply_to(Record& root) && {
    child_of(root, "Objects").children.remove_if([&](const Record& object) {
      return replaced_.contains(object.integer());
    });
    child_of(root, "Connections").children.remove_if([&](const Record& link) {
      return replaced_.contains(link.integer(1)) || replaced_.contains(link.integer(2));
    });
    std::move(document_).add_to(root);
  }

 private:
  /// In the stack of a take that is replaced, and in the list that import dialogues show.
  void state_range(const Take* take, const std::string& clip_name, int64_t start, int64_t stop) {
    if (take != nullptr) {
      Record& properties = child_of(record_of(*take->stack, scene_), "Properties70");
      for (const auto& [key, ticks] : {std::pair("LocalStart", start), {"LocalStop", stop}}) {
        const std::string_view replaced = key;
        properties.children.remove_if([&](const Record& old) { return old.text() == replaced; });
        properties.add("P", key, "KTime", "Time", "", ticks);
      }
    }
    if (!(*scene_.root)["Takes"].exists()) return;
    Record& list = child_of(*scene_.root, "Takes");
    const std::string name = take == nullptr ? clip_name : take->stack->name();
    list.children.remove_if(
        [&](const Record& old) { return old.name == "Take" && old.text() == name; });
    Record& entry = list.add("Take", name);
    entry.add("FileName", name + ".tak");
    for (const char* key : {"LocalTime", "ReferenceTime"}) entry.add(key, start, stop);
  }

  /// For each node, whether its move, its turn and its scale get new curves. What `others` key is
  /// keyed too, or it would keep the pose of the last take that played.
  [[nodiscard]] std::vector<std::array<bool, 3>> parts_to_key(const std::set<Target>& changes,
                                                              std::span<const Take> others) const {
    std::vector<std::array<bool, 3>> wanted(nodes_.size());
    for (size_t i = 1; i < nodes_.size(); ++i) {
      const SourceNode& node = nodes_[i];
      const auto is_wanted = [&](Property property, size_t which) {
        return changes.contains({node.index, property}) ||
               (node.has_helper && changes.contains({node.index - 1, property})) ||
               std::ranges::any_of(others, [&](const Take& take) {
                 return !take.find(*node.element, part_names.at(which)).empty();
               });
      };
      const bool scales = is_wanted(Property::scale, part::scale) ||
                          (node.inherit != Inherit::whole && wanted[node.parent][part::scale]);
      const bool turns = is_wanted(Property::turn, part::turn);
      const bool has_pivots = std::any_of(node.rest.begin() + part::turn_pivot, node.rest.end(),
                                          [](const Vec3& v) { return v != Vec3(0); });
      wanted[i] = {is_wanted(Property::move, part::move) ||
                       ((has_pivots || node.has_helper) && (turns || scales)),
                   turns, scales};
    }
    return wanted;
  }

  /// A node's transform as its parts give it, from the model's pose.
  [[nodiscard]] Transform own_transform(const SourceNode& node, const Pose& pose,
                                        const Placing& parent) const {
    const Placing unscaled = placed(node, {}, parent);
    Transform own = pose[node.index];
    if (node.has_helper) {
      const Transform& helper = pose[node.index - 1];
      own = {helper(own.move), helper.turn * own.turn, own.scale};
    } else {
      own.scale *= unscaled.parent_scale;
    }
    for (int axis = 0; axis < 3; ++axis)
      own.scale[axis] /= unscaled.inherited[axis] == 0 ? 1 : unscaled.inherited[axis];
    own.move /= file_.space.unit.value_or(1);
    return own;
  }

  /// Three entries for each node: the X, Y and Z curves of its move, turn and scale, or none.
  [[nodiscard]] std::vector<std::vector<std::vector<float>>> curves_of(
      const Clip& clip, std::span<const double> times,
      std::span<const std::array<bool, 3>> wanted) const {
    std::vector<std::vector<std::vector<float>>> curves(3 * nodes_.size());
    std::vector<Placing> placings(nodes_.size());
    std::vector<Parts> parts;
    for (const SourceNode& node : nodes_) parts.push_back(node.rest);
    Pose pose = rest_pose(file_.model);
    for (const double time : times) {
      sample(clip, time, pose);
      for (size_t i = 1; i < nodes_.size(); ++i) {
        const SourceNode& node = nodes_[i];
        const Transform own = own_transform(node, pose, placings[node.parent]);
        placings[i] = placed(node, own, placings[node.parent]);
        parts[i] = parts_for(node, own, parts[i][part::turn]);
        for (size_t k = 0; k < 9; ++k) {
          if (!wanted[i][k / 3]) continue;
          curves[3 * i + k / 3].resize(3);
          curves[3 * i + k / 3][k % 3].push_back(
              static_cast<float>(parts[i][k / 3][static_cast<int>(k % 3)]));
        }
      }
    }
    return curves;
  }

  void animate_shapes(LayerWriter& layer, const Take* take, const SourceNode& node,
                      const Clip& clip, std::span<const double> times) {
    const Element* geometry = geometry_of(*node.element);
    if (geometry == nullptr) return;
    const std::vector<BlendChannel> channels = blend_channels(*geometry);
    std::vector<std::vector<float>> percents(channels.size());
    for (const double time : times) {
      const std::vector<double> weights = morph_weights(file_.model, clip, node.index, time);
      size_t target = 0;
      for (size_t i = 0; i < channels.size(); ++i) {
        double percent = 0;
        for (const double full : channels[i].full_at) percent += full * weights.at(target++);
        percents[i].push_back(static_cast<float>(percent));
      }
    }
    for (size_t i = 0; i < channels.size(); ++i)
      animate(layer, take, *channels[i].element, "DeformPercent", "DeformPercent", {percents[i]});
  }

  /// In place of the curves that any layer of the take has for the property.
  void animate(LayerWriter& layer, const Take* take, const Element& owner,
               std::string_view property, const std::string& name,
               std::vector<std::vector<float>> curves) {
    const auto is_in_take = [&](const Link& link) {
      return std::ranges::count(link.element->targets, take->stack, &Link::element) > 0;
    };
    for (const auto& [source, to_property] : owner.sources) {
      if (take == nullptr || to_property != property ||
          std::ranges::none_of(source->targets, is_in_take))
        continue;
      replaced_.insert(source->id);
      for (const Link& curve : source->sources) {
        if (curve.element->targets.size() == 1) replaced_.insert(curve.element->id);
      }
    }
    mark_animated(owner, property, curves);
    layer.animate(owner.id, std::string(property), name, std::move(curves));
  }

  /// Autodesk's reader ignores the curves of a property that the object itself does not list.
  void mark_animated(const Element& owner, std::string_view property,
                     std::span<const std::vector<float>> curves) {
    const std::string name(property);
    Record& object = record_of(owner, scene_);
    Record& properties = child_of(object, "Properties70");
    for (Record& entry : properties.children) {
      if (entry.text() != property || entry.values.size() < 4) continue;
      entry.values[3] = std::string("A+");
      return;
    }
    if (curves.size() == 1) {
      properties.add("P", name, "Number", "", "A+", owner.number(name, object[name].number()));
    } else {
      const Vec3 rest = owner.vector(name, Vec3(property == part_names[part::scale] ? 1 : 0));
      properties.add("P", name, name, "", "A+", rest.x, rest.y, rest.z);
    }
  }

  Scene& scene_;
  std::span<const SourceNode> nodes_;
  const ModelFile& file_;
  double fps_;
  Document document_;
  std::set<Id> replaced_;
};

}  // namespace
}  // namespace fbx

std::optional<Bytes> self_contained_fbx(std::string_view bytes, const Sidecars& sidecars) {
  fbx::Scene scene = fbx::read_scene(bytes);
  if (!fbx::can_resave(scene)) return std::nullopt;
  fbx::embed_images(scene, sidecars);
  return fbx::resaved(std::move(scene));
}

Bytes fbx_with_clips(std::string_view bytes, const ModelFile& file, std::span<const Clip> clips,
                     double fps) {
  fbx::Scene scene = fbx::read_scene(bytes);
  fbx::SampleBudget budget(bytes.size());
  const std::vector<fbx::Take> takes = fbx::read_takes(scene);
  const std::vector<fbx::SourceNode> nodes = fbx::read_nodes(scene, takes, budget);
  fbx::TakeWriter writer(scene, nodes, file, fps);
  for (const Clip& clip : clips) {
    const auto index = static_cast<size_t>(std::ranges::find(file.origin.clips, clip.name) -
                                           file.origin.clips.begin());
    writer.write(clip, index < takes.size() ? &takes[index] : nullptr, takes);
  }
  std::move(writer).apply_to(*scene.root);
  fbx::state_rate(scene, fps);
  return fbx::resaved(std::move(scene));
}

}  // namespace vatbake::io
