// Plays a bake with the look of Godot's standard material. Written by vatbake. MIT licence.
shader_type spatial;
render_mode cull_back, diffuse_burley, specular_schlick_ggx;

uniform sampler2D vat_positions;
uniform sampler2D vat_rotations;
uniform sampler2D vat_pieces;
uniform sampler2D vat_scales;
uniform vec2 vat_kind;
uniform vec4 vat_grid;
uniform vec4 vat_clip;
uniform vec4 vat_next_clip;
uniform float vat_next_time;
uniform float vat_fade;
uniform float vat_time;
// With a speed, it plays by itself from that moment of the engine's TIME, and vat_time is added.
uniform float vat_speed = 0.0;
uniform float vat_start_time = 0.0;
uniform float vat_delay;
uniform int vat_mode;
uniform vec3 vat_rewind_point;
uniform vec2 vat_rewind_range;

uniform vec4 albedo_color : hint_color = vec4(1.0);
uniform vec4 emission : hint_color = vec4(0.0);
uniform sampler2D albedo_texture : hint_albedo;
uniform sampler2D emission_texture : hint_albedo;
uniform sampler2D roughness_texture : hint_white;
uniform sampler2D normal_texture : hint_normal;
uniform sampler2D ao_texture : hint_white;
uniform float metallic = 0.0;
uniform float roughness = 1.0;
uniform float alpha_cutoff = 0.0;
uniform float normal_scale = 1.0;
uniform float occlusion_strength = 1.0;
uniform vec3 uv1_scale = vec3(1.0);
uniform vec3 uv1_offset;
uniform bool normal_enabled;
uniform bool vertex_color_use_as_albedo;
// Where each map lies: two rows of a matrix, and in the first one's w, the UV set that it reads.
uniform vec4 base_color_u = vec4(1.0, 0.0, 0.0, 0.0);
uniform vec4 base_color_v = vec4(0.0, 1.0, 0.0, 0.0);
uniform vec4 normal_u = vec4(1.0, 0.0, 0.0, 0.0);
uniform vec4 normal_v = vec4(0.0, 1.0, 0.0, 0.0);
uniform vec4 emissive_u = vec4(1.0, 0.0, 0.0, 0.0);
uniform vec4 emissive_v = vec4(0.0, 1.0, 0.0, 0.0);
uniform vec4 metallic_roughness_u = vec4(1.0, 0.0, 0.0, 0.0);
uniform vec4 metallic_roughness_v = vec4(0.0, 1.0, 0.0, 0.0);
uniform vec4 occlusion_u = vec4(1.0, 0.0, 0.0, 0.0);
uniform vec4 occlusion_v = vec4(0.0, 1.0, 0.0, 0.0);

// Godot 3 holds every PNG as sRGB with the conversion turned off, which texelFetch does not heed.
vec4 sampled_texel(sampler2D data, ivec2 texel, int level) {
	return textureLod(data, (vec2(texel) + 0.5) / vec2(textureSize(data, level)), float(level));
}

{{glsl_by_sampling}}
// Change this to give each piece its own time. rest.xyz is its pivot, and rest.w its release frame.
float piece_time(float seconds, int piece, vec4 rest) {
	return seconds;
}

void vertex() {
	vec4 lookups = vec4(UV2, UV2);
	int piece = vat_column(vat_kind, lookups);
	vec4 rest = vat_rest(vat_pieces, vat_grid, piece);
	// In a MultiMesh, an instance's custom data may hold a further delay, and its own clip: the
	// first frame, the number of frames, and 1 if it loops.
	vec4 own = INSTANCE_CUSTOM;
	vec4 clip = own.z > 0.0 ? vec4(own.y, own.z, vat_clip.z, own.w) : vat_clip;
	float seconds = vat_time + (TIME - vat_start_time) * vat_speed;
	float frame = vat_frame(clip, piece_time(seconds, piece, rest), vat_delay + own.x, vat_mode);
	float next_frame = vat_frame(vat_next_clip, vat_next_time, own.x, int(vat_next_clip.w));
	vec4 world_rest = vec4((WORLD_MATRIX * vec4(rest.xyz, 1.0)).xyz, rest.w);
	frame = vat_rewind(frame, world_rest, vat_rewind_point, vat_rewind_range);
	vec3 place = VERTEX;
	vec3 facing = NORMAL;
	vec3 along = TANGENT;
	float handedness = dot(cross(NORMAL, TANGENT), BINORMAL) < 0.0 ? -1.0 : 1.0;
	vat_play(vat_positions, vat_rotations, vat_pieces, vat_scales, vat_grid, vat_kind, lookups,
			clip, frame, vat_next_clip, next_frame, vat_fade, place, facing, along);
	VERTEX = place;
	NORMAL = facing;
	TANGENT = along;
	BINORMAL = cross(facing, along) * handedness;
	UV = UV * uv1_scale.xy + uv1_offset.xy;
}

// Godot 3 has only one UV set besides the lookup.
vec2 placed(vec4 u, vec4 v, vec2 uv) {
	return vec2(dot(u.xyz, vec3(uv, 1.0)), dot(v.xyz, vec3(uv, 1.0)));
}

void fragment() {
	vec4 base = albedo_color * texture(albedo_texture, placed(base_color_u, base_color_v, UV));
	if (vertex_color_use_as_albedo) base *= COLOR;
	// The alpha line goes here.
	vec4 surface = texture(roughness_texture, placed(metallic_roughness_u, metallic_roughness_v, UV));
	ALBEDO = base.rgb;
	ROUGHNESS = roughness * surface.g;
	METALLIC = metallic * surface.b;
	EMISSION = emission.rgb * texture(emission_texture, placed(emissive_u, emissive_v, UV)).rgb;
	NORMALMAP = normal_enabled ? texture(normal_texture, placed(normal_u, normal_v, UV)).rgb : vec3(0.5, 0.5, 1.0);
	NORMALMAP_DEPTH = normal_scale;
	AO = mix(1.0, texture(ao_texture, placed(occlusion_u, occlusion_v, UV)).r, occlusion_strength);
}
