#include "sim/pose/transfer.h"

#include <set>

#include "sim/core/error.h"
#include "sim/core/names.h"
#include "sim/pose/rig.h"
#include "sim/scene/namesakes.h"

namespace vatbake::sim {
namespace {

std::optional<size_t> bone_named(const std::string& name, const Rig& rig) {
  auto found = std::ranges::find(rig.names, name);
  if (found == rig.names.end()) found = std::ranges::find(rig.names, bare_name(name), bare_name);
  return found == rig.names.end() ? std::nullopt : std::optional<size_t>(found - rig.names.begin());
}

Transform parent_at_rest(const Rig& rig, size_t bone) {
  return rig.parents[bone] ? rig.rest_world[*rig.parents[bone]] : Transform();
}

void transfer(Track& track, size_t bone, const Rig& from, const Rig& to, bool is_topmost) {
  const Transform conversion = relative(parent_at_rest(to, bone), parent_at_rest(from, track.node));
  if (track.property == Property::scale) {
    // Either file may hold its unit in any node, so one rest scale must map to the other.
    reparent(track, {.scale = relative(from.rest[track.node], to.rest[bone]).scale});
  } else {
    reparent(track, is_topmost ? conversion : Transform{.scale = conversion.scale});
  }
  track.node = bone;
}

}  // namespace

std::vector<Clip> transferred(const Model& from, const Model& to, Notes& notes) {
  const Rig source = rig_of(from);
  const Rig target = rig_of(to);
  std::set<std::string> unmatched;
  std::vector<Clip> clips;
  for (const Clip& clip : from.clips) {
    Clip moved{clip.name};
    for (Track track : clip.tracks) {
      std::optional<size_t> bone = bone_named(source.names[track.node], target);
      if (bone) bone = best_namesake(to, *bone, from, track.node);
      if (!bone) unmatched.insert(source.names[track.node]);
      if (!bone || (track.property == Property::morph &&
                    track.width() != to.nodes[*bone].morph_weights.size()))
        continue;
      const auto is_parents = [&](const Track& other) {
        return other.node == source.parents[track.node];
      };
      const bool is_topmost = (!target.parents[*bone] || !target.is_bone[*target.parents[*bone]]) &&
                              std::ranges::none_of(clip.tracks, is_parents);
      transfer(track, *bone, source, target, is_topmost);
      moved.tracks.push_back(std::move(track));
    }
    if (!moved.tracks.empty()) clips.push_back(std::move(moved));
  }
  const std::vector<std::string> names(unmatched.begin(), unmatched.end());
  if (clips.empty()) {
    throw Error(Fault::input,
                "has no clip for any of the model's bones{}{}. Export it from the same skeleton, "
                "or pair the bones in [[bone_map]].",
                names.empty() ? "" : "; it moves ", some_of(names));
  }
  if (!names.empty()) {
    notes.info("unmatched_bones",
               fmt::format("Left out the keys of bones that the model lacks: {}.", some_of(names)),
               names.size());
  }
  return clips;
}

}  // namespace vatbake::sim
