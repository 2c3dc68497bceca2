// The page's shaders. All playback goes through the decoder that the kits ship.

export const MESH_VERTEX = `
uniform sampler2D positions, rotations, pieces, scales;
uniform vec4 grid, clip;
uniform mat4 view;
uniform float seconds;
uniform int mode, coloring;
uniform vec3 rewindPoint;
uniform vec2 kind, rewindRange;
in vec3 position, normal;
in vec2 uv, lookup, nextLookup;
in vec4 color;
out vec3 place, facing;
out vec2 mapUv;
out vec4 tint;

vec3 wheel(float turn) { return pow(0.58 + 0.36 * cos(6.2832 * (turn + vec3(0, 0.67, 0.33))), vec3(2.2)); }

void main() {
  vec4 lookups = vec4(lookup, nextLookup);
  int piece = vat_column(kind, lookups);
  vec4 rest = vat_rest(pieces, grid, piece);
  float frame = vat_rewind(vat_frame(clip, seconds, 0.0, mode), rest, rewindPoint, rewindRange);
  vec3 moved = position, turned = normal, tangent = normal;
  vat_play(positions, rotations, pieces, scales, grid, kind, lookups, clip, frame, clip, frame, 0.0, moved, turned, tangent);
  place = moved;
  facing = turned;
  mapUv = uv;
  tint = color;
  if (coloring == 1) tint = vec4(wheel(float(piece) * 0.618034), 1);
  if (coloring == 2) tint = vec4(rest.w < clip.y - 1.0 ? wheel(min(1.3 * rest.w / clip.y, 0.8)) : vec3(0.2), 1);
  gl_Position = view * vec4(place, 1);
}`;

const LIGHT = `
uniform highp sampler2DShadow shadows;
uniform mat4 sunView;
uniform vec3 sun;
uniform float size;
in vec3 place;
out vec4 pixel;

float sunlight(vec3 normal) {
  vec3 at = (sunView * vec4(place + normal * size * 0.004, 1)).xyz * 0.5 + 0.5;
  if (any(greaterThan(abs(at - 0.5), vec3(0.499)))) return 1.0;
  float sum = 0.0;
  for (int i = 0; i < 9; ++i) sum += texture(shadows, at + vec3(vec2(i % 3 - 1, i / 3 - 1) / 2048.0, -1e-4));
  return sum / 9.0;
}

vec3 lit(vec3 albedo, vec3 normal) {
  vec3 sky = mix(vec3(0.2, 0.17, 0.15), vec3(0.42, 0.5, 0.66), normal.y * 0.5 + 0.5);
  vec3 light = albedo * (sky + vec3(2.1, 1.85, 1.5) * max(dot(normal, sun), 0.0) * sunlight(normal));
  return pow(1.0 - exp(-1.15 * light), vec3(1.0 / 2.2));
}`;

export const MESH_FRAGMENT = `${LIGHT}
uniform sampler2D picture;
uniform bool masked;
in vec3 facing;
in vec2 mapUv;
in vec4 tint;
void main() {
  vec4 albedo = tint * texture(picture, mapUv);
  if (masked && albedo.a < 0.5) discard;
  pixel = vec4(lit(albedo.rgb, normalize(gl_FrontFacing ? facing : -facing)), 1);
}`;

export const PLAIN_VERTEX = `
uniform mat4 view;
in vec3 position;
out vec3 place;
void main() { place = position; gl_Position = view * vec4(position, 1); }`;

export const GROUND_FRAGMENT = `${LIGHT}
uniform vec3 middle;
uniform float opacity;
void main() {
  vec2 cell = place.xz / pow(10.0, floor(log(size * 0.7) / log(10.0)));
  vec2 toLine = abs(fract(cell + 0.5) - 0.5) / fwidth(cell);
  float line = 1.0 - min(min(toLine.x, toLine.y), 1.0);
  float alpha = opacity * (1.0 - smoothstep(2.2, 6.0, length(place.xz - middle.xz) / size));
  pixel = vec4(lit(vec3(0.058, 0.066, 0.08) * (1.0 + 0.3 * line), vec3(0, 1, 0)), 1) * alpha;
}`;

export const FLAT_FRAGMENT = "uniform vec4 ink; out vec4 pixel; void main() { pixel = vec4(ink.rgb, 1) * ink.a; }";
