#include "bake/preview/render.h"

#include <algorithm>
#include <utility>

namespace vatbake::bake {
namespace {

constexpr int samples = 2;  // along each side of a pixel
constexpr int shadow_size = 1024;
constexpr double sun_aside = 57 * degree;  // to the camera's left
constexpr double sun_height = 51 * degree;

uint8_t to_srgb(double value) {
  const double v = std::clamp(value, 0.0, 1.0);
  return static_cast<uint8_t>(
      std::lround(255 * (v <= 0.0031308 ? v * 12.92 : 1.055 * std::pow(v, 1 / 2.4) - 0.055)));
}

/// A checker whose squares are a power of ten metres, for a sense of scale.
Vec3 ground_albedo(const GroundDisc& ground, const Vec3& point) {
  const double side = std::pow(10, std::round(std::log10(ground.radius / 10)));
  const double parity = std::floor(point.x / side) + std::floor(point.z / side);
  return Vec3(0.17, 0.19, 0.18) * (std::fmod(parity, 2) == 0 ? 1 : 0.88);
}

}  // namespace

struct Renderer::Frame {
  const Mesh& mesh;
  std::vector<Pixel> seen;
  std::vector<Pixel> sunlit;
  std::vector<Pixel> glazing;  // the nearest blended surface
};

Renderer::Renderer(Palette palette, std::span<const Vec3> subject, const Camera& camera,
                   const std::optional<GroundDisc>& ground, int width, int height)
    : palette_(std::move(palette)),
      colors_(palette_),
      ground_(ground),
      forward_(camera.forward()),
      to_sun_(-Camera{camera.bearing + sun_aside, sun_height}.forward()),
      camera_(fit_view(subject, forward_, width * samples, height * samples)),
      sun_(fit_view(subject, -to_sun_, shadow_size, shadow_size)),
      to_world_(camera_.to_screen.gjInverse()) {}

Vec3 Renderer::lit(const Vec3& albedo, const Vec3& normal, double sun) const {
  const Vec3 sky = mix(Vec3(0.16, 0.14, 0.13), Vec3(0.32, 0.36, 0.44), normal.y / 2 + 0.5);
  const Vec3 fill = Vec3(0.12) * std::max(-normal.dot(forward_), 0.0);
  return albedo *
         (sky + fill + Vec3(0.85, 0.78, 0.66) * (sun * std::max(normal.dot(to_sun_), 0.0)));
}

double Renderer::sunlight(const Frame& frame, const Vec3& point, const Vec3& normal) const {
  // Stepping off the surface by a few texels keeps it from shadowing itself.
  const double texel = sun_.metres_a_pixel();
  const Vec3 at = (point + normal * (2.5 * texel)) * sun_.to_screen;
  if (std::min(at.x, at.y) < 1 || std::max(at.x, at.y) >= shadow_size - 1) return 1;
  double light = 0;
  for (int dy = -1; dy <= 1; ++dy) {
    for (int dx = -1; dx <= 1; ++dx) {
      const Pixel& nearest = frame.sunlit[static_cast<size_t>(at.y + dy) * shadow_size +
                                          static_cast<size_t>(at.x + dx)];
      light += at.z <= nearest.depth + texel ? 1.0 / 9 : 0;
    }
  }
  return light;
}

Vec3 Renderer::shade(const Frame& frame, int x, int y) const {
  const Pixel& pixel = frame.seen[static_cast<size_t>(y) * camera_.width + x];
  const Vec3 eye = Vec3(x + 0.5, y + 0.5, 0) * to_world_;
  Vec3 color = mix(Vec3(0.045, 0.055, 0.075), Vec3(0.012, 0.014, 0.02), 1.0 * y / camera_.height);
  for (const Pixel* layer : {&pixel, &frame.glazing[static_cast<size_t>(y) * camera_.width + x]}) {
    if (!layer->triangle || layer->depth > pixel.depth) continue;
    const Triangle& triangle = frame.mesh.triangles[layer->triangle.index];
    const bool is_back = area_vector(corners_of(frame.mesh, triangle)).dot(forward_) > 0;
    const Vec3 normal =
        Vec3(blend(frame.mesh.normals, triangle, Vec3(layer->weights))).normalized() *
        (is_back ? -1 : 1);
    const Vec3 point = eye + forward_ * layer->depth;
    const Vec4f albedo = colors_.at(frame.mesh, triangle, Vec3(layer->weights));
    Vec3 own = lit(xyz(albedo), normal, sunlight(frame, point, normal));
    const Material& material = palette_.materials[triangle.material];
    if (find_map(material, slot::emissive) == nullptr) own += Vec3(material.emissive);
    // What a player will not see is dim and blue.
    if (ground_ && point.y < ground_->center.y - 1e-3 * ground_->radius)
      own *= Vec3(0.3, 0.38, 0.55);
    color = mix(color, own, layer == &pixel ? 1 : albedo.w);
  }
  if (!ground_) return color;

  const double depth = (ground_->center.y - eye.y) / forward_.y;
  const Vec3 point = eye + forward_ * depth;
  const double cover =
      std::clamp(4 * (1 - (point - ground_->center).length() / ground_->radius), 0.0, 1.0);
  if (cover == 0 || depth > pixel.depth - 1e-3 * ground_->radius) return color;
  const Vec3 up(0, 1, 0);
  return mix(color, lit(ground_albedo(*ground_, point), up, sunlight(frame, point, up)),
             0.6 * cover);
}

void Renderer::draw(std::span<const Vec3> ends, const Vec3& color, io::Picture& picture) const {
  for (size_t i = 0; i + 1 < ends.size(); i += 2) {
    const Vec3 from = ends[i] * camera_.to_screen / samples;
    const Vec3 to = ends[i + 1] * camera_.to_screen / samples;
    const int steps = static_cast<int>(std::min(std::hypot(to.x - from.x, to.y - from.y), 1e5)) + 1;
    for (int step = 0; step < steps; ++step) {
      const Vec3 at = mix(from, to, (step + 0.5) / steps);
      if (!(at.x >= 0 && at.y >= 0 && at.x < picture.width && at.y < picture.height)) continue;
      auto& pixel =
          picture.pixels[static_cast<size_t>(at.y) * picture.width + static_cast<size_t>(at.x)];
      for (size_t k = 0; k < 3; ++k)
        pixel[k] =
            static_cast<uint8_t>(mix<double>(pixel[k], 255 * color[static_cast<int>(k)], 0.3));
    }
  }
}

void Renderer::add_dust(const Frame& frame, const Puff& puff, std::vector<Vec3>& colors) const {
  const Vec3 at = puff.position * camera_.to_screen;
  const double side = puff.size / camera_.metres_a_pixel();
  const auto range = [&](double middle, int size) {
    return std::pair(static_cast<int>(std::clamp(middle - side / 2 + 1, 0.0, 1.0 * size)),
                     static_cast<int>(std::clamp(middle + side / 2, 0.0, 1.0 * size)));
  };
  const auto texel = [&](double from_middle) {
    return std::min(static_cast<size_t>((from_middle / side + 0.5) * sprite_side), sprite_side - 1);
  };
  const auto [left, right] = range(at.x, camera_.width);
  const auto [top, bottom] = range(at.y, camera_.height);
  for (int y = top; y < bottom; ++y) {
    for (int x = left; x < right; ++x) {
      const size_t pixel = static_cast<size_t>(y) * camera_.width + x;
      // It is a ball, and so fades where something stands within it.
      const double depth = eased(frame.seen[pixel].depth - at.z + puff.size / 2, puff.size / 2);
      const double alpha = dust_sprite()[texel(y - at.y) * sprite_side + texel(x - at.x)] / 255.0;
      colors[pixel] = mix(colors[pixel], puff.color, puff.opacity * alpha * depth);
    }
  }
}

io::Picture Renderer::render(const Mesh& mesh, std::span<const Puff> dust) const {
  const Frame frame{mesh, rasterise(mesh, palette_, Layer::opaque, camera_),
                    rasterise(mesh, palette_, Layer::shadow, sun_),
                    rasterise(mesh, palette_, Layer::blended, camera_)};
  std::vector<Vec3> colors;
  for (int y = 0; y < camera_.height; ++y) {
    for (int x = 0; x < camera_.width; ++x) colors.push_back(shade(frame, x, y));
  }
  for (const Puff& puff : dust) {
    if (puff.opacity > 0) add_dust(frame, puff, colors);
  }
  io::Picture picture{camera_.width / samples, camera_.height / samples};
  for (int y = 0; y < picture.height; ++y) {
    for (int x = 0; x < picture.width; ++x) {
      Vec3 sum(0);
      for (int i = 0; i < samples * samples; ++i)
        sum += colors[static_cast<size_t>(y * samples + i / samples) * camera_.width + x * samples +
                      i % samples];
      sum /= samples * samples;
      picture.pixels.push_back({to_srgb(sum.x), to_srgb(sum.y), to_srgb(sum.z), 255});
    }
  }
  return picture;
}

}  // namespace vatbake::bake
