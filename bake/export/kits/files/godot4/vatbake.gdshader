// Plays a bake with the look of Godot's standard material. Written by vatbake. MIT licence.
shader_type spatial;
render_mode cull_back, diffuse_burley;

uniform sampler2D vat_positions : filter_nearest, repeat_disable;
uniform sampler2D vat_rotations : filter_nearest, repeat_disable;
uniform sampler2D vat_pieces : filter_nearest, repeat_disable;
uniform sampler2D vat_scales : filter_nearest, repeat_disable;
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

uniform vec4 albedo_color : source_color = vec4(1.0);
uniform vec4 emission : source_color = vec4(0.0);
uniform sampler2D albedo_texture : source_color, hint_default_white;
uniform sampler2D emission_texture : source_color, hint_default_white;
uniform sampler2D roughness_texture : hint_default_white;
uniform sampler2D normal_texture : hint_normal;
uniform sampler2D ao_texture : hint_default_white;
uniform float metallic = 0.0;
uniform float roughness = 1.0;
uniform float emission_energy_multiplier = 1.0;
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

varying vec4 later_uvs;  // sets 2 and 3

{{glsl}}
// Change this to give each piece its own time. rest.xyz is its pivot, and rest.w its release frame.
float piece_time(float seconds, int piece, vec4 rest) {
	return seconds;
}

void vertex() {
	vec4 lookups = vec4(UV2, CUSTOM0.xy);
	int piece = vat_column(vat_kind, lookups);
	vec4 rest = vat_rest(vat_pieces, vat_grid, piece);
	// In a MultiMesh, an instance's custom data may hold a further delay, and its own clip: the
	// first frame, the number of frames, and 1 if it loops.
	vec4 own = INSTANCE_CUSTOM;
	vec4 clip = own.z > 0.0 ? vec4(own.y, own.z, vat_clip.z, own.w) : vat_clip;
	float seconds = vat_time + (TIME - vat_start_time) * vat_speed;
	float frame = vat_frame(clip, piece_time(seconds, piece, rest), vat_delay + own.x, vat_mode);
	float next_frame = vat_frame(vat_next_clip, vat_next_time, own.x, int(vat_next_clip.w));
	vec4 world_rest = vec4((MODEL_MATRIX * vec4(rest.xyz, 1.0)).xyz, rest.w);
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
	later_uvs = CUSTOM0;
}

vec2 placed(vec4 u, vec4 v, vec2 first, vec4 later) {
	vec3 uv = vec3(u.w < 0.5 ? first : (u.w < 2.5 ? later.xy : later.zw), 1.0);
	return vec2(dot(u.xyz, uv), dot(v.xyz, uv));
}

void fragment() {
	vec4 base = albedo_color * texture(albedo_texture, placed(base_color_u, base_color_v, UV, later_uvs));
	if (vertex_color_use_as_albedo) base *= COLOR;
	// The alpha line goes here.
	vec4 surface = texture(roughness_texture, placed(metallic_roughness_u, metallic_roughness_v, UV, later_uvs));
	ALBEDO = base.rgb;
	ROUGHNESS = roughness * surface.g;
	METALLIC = metallic * surface.b;
	EMISSION = emission.rgb * texture(emission_texture, placed(emissive_u, emissive_v, UV, later_uvs)).rgb * emission_energy_multiplier;
	NORMAL_MAP = normal_enabled ? texture(normal_texture, placed(normal_u, normal_v, UV, later_uvs)).rgb : vec3(0.5, 0.5, 1.0);
	NORMAL_MAP_DEPTH = normal_scale;
	AO = mix(1.0, texture(ao_texture, placed(occlusion_u, occlusion_v, UV, later_uvs)).r, occlusion_strength);
}
