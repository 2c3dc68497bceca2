// The page's shaders. All playback goes through the decoder that the kits ship.

export const MESH_VERTEX = `
uniform sampler2D positions, rotations, pieces, scales;
uniform vec4 grid, clip, baseColor;
uniform mat4 view;
uniform float frame;
uniform int coloring, marked, ghostColumns;
uniform vec3 rewindPoint, ghostShift;
uniform vec2 kind, rewindRange;
in vec3 position, normal;
in vec2 uv, glowUv, lookup, nextLookup;
in vec4 color;
out vec3 place, atRest, facing;
out vec4 mapUvs, tint;
out float mark;
flat out int column;

vec3 wheel(float turn) { return pow(0.58 + 0.36 * cos(6.2832 * (turn + vec3(0, 0.67, 0.33))), vec3(2.2)); }

void main() {
  vec4 lookups = vec4(lookup, nextLookup);
  column = vat_column(kind, lookups);
  vec4 rest = vat_rest(pieces, grid, column);
  float own = vat_rewind(frame, rest, rewindPoint, rewindRange);
  vec3 moved = position, turned = normal, tangent = normal;
  vat_play(positions, rotations, pieces, scales, grid, kind, lookups, clip, own, clip, own, 0.0, moved, turned, tangent);
  place = column < ghostColumns ? moved + ghostShift : moved;
  atRest = position;
  facing = turned;
  mapUvs = vec4(uv, glowUv);
  mark = float(column == marked);
  tint = baseColor * color;
  if (coloring == 1) tint = vec4(wheel(float(column) * 0.618034), 1);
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

vec3 lit(vec3 albedo, vec3 normal, vec3 glow) {
  vec3 sky = mix(vec3(0.2, 0.17, 0.15), vec3(0.42, 0.5, 0.66), normal.y * 0.5 + 0.5);
  vec3 light = albedo * (sky + vec3(2.1, 1.85, 1.5) * max(dot(normal, sun), 0.0) * sunlight(normal));
  return pow(1.0 - exp(-1.15 * (light + 2.0 * glow)), vec3(1.0 / 2.2));
}`;

// A fragment is solid if its alpha is at least `solidFrom`. What is not, and a ghost, is drawn later.
const SURFACE = `
uniform sampler2D picture;
uniform float solidFrom;
uniform int ghostColumns;
in vec4 mapUvs, tint;
flat in int column;
vec4 surface() { return tint * texture(picture, mapUvs.xy); }
bool isGhost() { return column < ghostColumns; }`;

export const MESH_FRAGMENT = `${LIGHT}${SURFACE}
uniform sampler2D glowPicture;
uniform vec3 glow, eye;
uniform bool drawsClear, blends;
in vec3 facing;
in float mark;
void main() {
  vec4 albedo = surface();
  bool isSolid = albedo.a >= solidFrom;
  if (drawsClear ? !(isSolid ? isGhost() : blends) : !isSolid || isGhost()) discard;
  vec3 normal = normalize(gl_FrontFacing ? facing : -facing);
  float rim = pow(1.0 - abs(dot(normal, normalize(eye - place))), 2.0);
  vec3 shown = lit(albedo.rgb, normal, glow * texture(glowPicture, mapUvs.zw).rgb);
  float alpha = isSolid ? 1.0 : albedo.a + (1.0 - albedo.a) * rim * min(4.0 * albedo.a, 0.5);
  pixel = isGhost() ? vec4(0.45, 0.8, 1, 1) * (0.22 + 0.4 * rim) : vec4(shown, 1) * alpha;
  pixel = mix(pixel, vec4(1, 0.62, 0.1, 1), 0.6 * mark);
}`;

export const CASTER_FRAGMENT = `${SURFACE}
void main() { if (surface().a < min(solidFrom, 0.5) || isGhost()) discard; }`;

export const PICK_FRAGMENT = `${SURFACE}
uniform int part;
uniform bool blends;
in vec3 atRest;
out uvec4 found;
void main() {
  if (surface().a < (blends ? 0.02 : solidFrom) || isGhost()) discard;
  found = uvec4(floatBitsToUint(atRest), uint(column) * 1024u + uint(part) + 1u);
}`;

const CORNER = "vec2 corner() { return vec2(gl_VertexID & 1, gl_VertexID >> 1) - 0.5; }";

export const GROUND_VERTEX = `${CORNER}
uniform mat4 view;
uniform vec3 middle;
uniform float size;
in vec3 position;
out vec3 place;
void main() {
  place = vec3(middle.x, position.y - 1e-3 * size, middle.z) + vec3(corner().x, 0, corner().y) * 12.0 * size;
  gl_Position = view * vec4(place, 1);
}`;

export const GROUND_FRAGMENT = `${LIGHT}
uniform vec3 middle;
uniform float groundOpacity;
void main() {
  vec2 cell = place.xz / pow(10.0, floor(log(size * 0.7) / log(10.0)));
  vec2 toLine = abs(fract(cell + 0.5) - 0.5) / fwidth(cell);
  float line = 1.0 - min(min(toLine.x, toLine.y), 1.0);
  float alpha = groundOpacity * (1.0 - smoothstep(2.2, 6.0, length(place.xz - middle.xz) / size));
  pixel = vec4(lit(vec3(0.058, 0.066, 0.08) * (1.0 + 0.3 * line), vec3(0, 1, 0), vec3(0)), 1) * alpha;
}`;

// WebGL's own lines are one pixel wide, so each of these is a quad. `pen` is its width, in halves of the view.
export const LINE_VERTEX = `${CORNER}
uniform mat4 view;
uniform vec2 pen;
in vec3 position, end;
void main() {
  vec4 a = view * vec4(position, 1), b = view * vec4(end, 1);
  vec2 along = normalize((b.xy * a.w - a.xy * b.w) / pen + 1e-9);
  gl_Position = corner().x < 0.0 ? a : b;
  gl_Position.xy += vec2(-along.y, along.x) * corner().y * pen * gl_Position.w;
}`;

export const LINE_FRAGMENT = "uniform vec4 ink; out vec4 pixel; void main() { pixel = vec4(ink.rgb, 1) * ink.a; }";

export const DUST_VERTEX = `${CORNER}
uniform mat4 view, camera;
uniform float bakeTime;
in vec2 span;
in vec3 position;
in vec4 growth, color;
out vec2 spot;
out vec4 tint;
void main() {
  float age = clamp((bakeTime - span.x) / span.y, 0.0, 1.0), left = 1.0 - age, spread = 1.0 - left * left * left;
  tint = vec4(color.rgb, color.a * min(8.0 * age, 1.0) * left * left);
  float size = tint.a > 0.0 ? growth.w * (0.35 + 0.65 * spread) : 0.0;
  vec2 turn = vec2(cos(1e3 * growth.w), sin(1e3 * growth.w));
  spot = mat2(turn.x, turn.y, -turn.y, turn.x) * corner();
  gl_Position = view * vec4(position + growth.xyz * spread + mat3(camera) * vec3(corner(), 0.3) * size, 1);
}`;

export const DUST_FRAGMENT = `
uniform sampler2D sprite;
in vec2 spot;
in vec4 tint;
out vec4 pixel;
void main() {
  float alpha = tint.a * texture(sprite, spot + 0.5).r * step(length(spot), 0.5);
  pixel = vec4(pow(1.0 - exp(-1.6 * tint.rgb), vec3(1.0 / 2.2)), 1) * alpha;
}`;
