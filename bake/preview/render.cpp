#include "bake/preview/render.h"

#include <algorithm>
#include <utility>

namespace vatbake::bake {
namespace {

constexpr int samples = 2;  // along each side of a pixel
constexpr int shadow_size = 1024;
constexpr Vec3 camera_forward(-0.52, -0.33, -0.79);
constexpr Vec3 to_sun(-0.25, 0.78, 0.57);

double to_linear(uint8_t value) {
  const double v = value / 255.0;
  return v <= 0.04045 ? v / 12.92 : std::pow((v + 0.055) / 1.055, 2.4);
}

uint8_t to_srgb(double value) {
  const double v = std::clamp(value, 0.0, 1.0);
  return static_cast<uint8_t>(
      std::lround(255 * (v <= 0.0031308 ? v * 12.92 : 1.055 * std::pow(v, 1 / 2.4) - 0.055)));
}

size_t wrap(double at, int mode, int size) {
  if (mode == Sampler::mirror) at = std::abs(at - 2 * std::round(at / 2));
  if (mode == Sampler::repeat) at -= std::floor(at);
  return static_cast<size_t>(std::clamp(at * size, 0.0, size - 1.0));
}

Vec3 sample(const io::Picture& picture, const TextureMap& map, const Vec2& uv) {
  const Vec2 scaled = uv * map.scale;
  const double c = std::cos(map.rotation);
  const double s = std::sin(map.rotation);
  const Vec2 at = Vec2(c * scaled.x + s * scaled.y, c * scaled.y - s * scaled.x) + map.offset;
  const auto& pixel =
      picture.pixels[wrap(at.y, map.sampler.wrap_v, picture.height) * picture.width +
                     wrap(at.x, map.sampler.wrap_u, picture.width)];
  return {to_linear(pixel[0]), to_linear(pixel[1]), to_linear(pixel[2])};
}

Vec3 lit(const Vec3& albedo, const Vec3& normal, double sun) {
  const Vec3 sky = mix(Vec3(0.16, 0.14, 0.13), Vec3(0.32, 0.36, 0.44), normal.y / 2 + 0.5);
  const Vec3 fill = Vec3(0.12) * std::max(-normal.dot(camera_forward), 0.0);
  return albedo * (sky + fill + Vec3(0.85, 0.78, 0.66) * (sun * std::max(normal.dot(to_sun), 0.0)));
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
};

Renderer::Renderer(Palette palette, std::span<const Vec3> subject,
                   const std::optional<GroundDisc>& ground, int width, int height)
    : palette_(std::move(palette)),
      pictures_(palette_.images.size()),
      ground_(ground),
      camera_(fit_view(subject, camera_forward, width * samples, height * samples)),
      sun_(fit_view(subject, -to_sun, shadow_size, shadow_size)),
      to_world_(camera_.to_screen.gjInverse()) {
  for (const Material& material : palette_.materials) {
    const TextureMap* map = find_map(material, slot::base_color);
    if (map != nullptr && !pictures_[map->image])
      pictures_[map->image] = io::decode_picture(palette_.images[map->image].bytes);
  }
}

Vec3 Renderer::albedo(const Mesh& mesh, const Pixel& pixel) const {
  const Triangle& triangle = mesh.triangles[pixel.triangle.index];
  const Material& material = palette_.materials[triangle.material];
  Vec3 color = xyz(material.base_color);
  if (!mesh.color_sets.empty())
    color *= xyz(blend(mesh.color_sets[0], triangle, Vec3(pixel.weights)));
  const TextureMap* map = find_map(material, slot::base_color);
  if (map == nullptr || !pictures_[map->image]) return color;
  return color * sample(*pictures_[map->image], *map,
                        blend(mesh.uv_sets[map->uv_set], triangle, Vec3(pixel.weights)));
}

double Renderer::sunlight(const Frame& frame, const Vec3& point, const Vec3& normal) const {
  // Stepping off the surface by a few texels keeps it from shadowing itself.
  const double texel =
      1 / Vec3(sun_.to_screen[0][0], sun_.to_screen[1][0], sun_.to_screen[2][0]).length();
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
  const Vec3 forward = camera_forward.normalized();
  Vec3 color = mix(Vec3(0.045, 0.055, 0.075), Vec3(0.012, 0.014, 0.02), 1.0 * y / camera_.height);
  if (pixel.triangle) {
    const Triangle& triangle = frame.mesh.triangles[pixel.triangle.index];
    const bool is_back = area_vector(corners_of(frame.mesh, triangle)).dot(forward) > 0;
    const Vec3 normal =
        Vec3(blend(frame.mesh.normals, triangle, Vec3(pixel.weights))).normalized() *
        (is_back ? -1 : 1);
    const Vec3 point = eye + forward * pixel.depth;
    color = lit(albedo(frame.mesh, pixel), normal, sunlight(frame, point, normal));
    // What a player will not see is dim and blue.
    if (ground_ && point.y < ground_->center.y - 1e-3 * ground_->radius)
      color *= Vec3(0.3, 0.38, 0.55);
  }
  if (!ground_) return color;
  const double depth = (ground_->center.y - eye.y) / forward.y;
  const Vec3 point = eye + forward * depth;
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

io::Picture Renderer::render(const Mesh& mesh) const {
  const Frame frame{mesh, rasterise(mesh, &palette_, camera_), rasterise(mesh, nullptr, sun_)};
  io::Picture picture{camera_.width / samples, camera_.height / samples};
  for (int y = 0; y < picture.height; ++y) {
    for (int x = 0; x < picture.width; ++x) {
      Vec3 sum(0);
      for (int i = 0; i < samples * samples; ++i)
        sum += shade(frame, x * samples + i % samples, y * samples + i / samples);
      sum /= samples * samples;
      picture.pixels.push_back({to_srgb(sum.x), to_srgb(sum.y), to_srgb(sum.z), 255});
    }
  }
  return picture;
}

}  // namespace vatbake::bake
