# One bake in the scene. Set `time`, or put it under a VatPlayer. Written by vatbake. MIT licence.
@tool
class_name VatBake
extends Node3D

# `time` has passed an event going forward. The keys are kind, time, position and velocity (in world
# space), strength, piece, size, material and color.
signal event_passed(event: Dictionary)

enum Mode { ONCE, LOOP, PING_PONG, REVERSE }

const SHADER: Shader = preload("vatbake.gdshader")
const DUST: Script = preload("vat_dust.gd")
const COPIED: Array = [
	"albedo_color", "albedo_texture", "metallic", "roughness", "roughness_texture", "normal_enabled",
	"normal_texture", "emission", "emission_texture", "emission_energy_multiplier", "ao_texture"]

@export var time: float = 0.0: set = set_time  # s
@export var delay: float = 0.0  # s
# With a speed, the material plays by itself from that second of the engine's clock. Events, sockets,
# dust and rubble follow `time` alone.
@export var speed: float = 0.0
@export var start_time: float = 0.0  # s
@export var mode: Mode = Mode.ONCE
@export var clip: String
# `fade` mixes toward this clip, which loops if it can.
@export var next_clip: String
@export var next_time: float = 0.0  # s
@export var fade: float = 0.0
# As `time` goes forward, this node moves along its clip's extracted root motion.
@export var follows_root: bool = true
# Pieces within `rewind_near` of this node are back at rest. A `rewind_far` of 0 turns that off.
@export var rewind_target: NodePath
@export var rewind_near: float = 0.0
@export var rewind_far: float = 0.0
@export var shows_dust: bool = true
# Once the last clip has ended, the static rubble and its colliders take the bake's place.
@export var uses_rubble: bool = true
# Your own ShaderMaterials, by surface. The others are made from the imported materials.
@export var overrides: Array[ShaderMaterial] = []

# The bake's scene fills these in.
@export var textures: Dictionary = {}
@export var grid: Vector4
@export var kind: Vector2
@export var clips: Dictionary = {}  # by name: first frame, frames, frames a second, 1 if it loops
@export var travels: Dictionary = {}  # by clip: its speed, and a path of three numbers a frame
@export var bounds: AABB
@export var vertex_colors: bool = false
@export var hooks: Dictionary = {"events": [], "sockets": []}
@export var mappings: Array = []  # by surface: how strong its maps are, and where they lie
@export var lods: Array = []  # each one's distance, and the surfaces whose materials it has
@export var has_rubble: bool = false
@export var rubble_scene: PackedScene

var materials: Array[ShaderMaterial] = []
var dust: MultiMeshInstance3D
var rubble: Node3D
var levels: Array = []  # the mesh, and then its LODs


func _ready() -> void:
	var mesh: MeshInstance3D = _find_mesh(self)
	mesh.custom_aabb = bounds  # or it would be culled in mid-fall
	for surface in mesh.mesh.get_surface_count():
		var own: ShaderMaterial = overrides[surface] if surface < overrides.size() else null
		materials.append(own.duplicate() if own else _convert(mesh.mesh.surface_get_material(surface)))
		if surface < mappings.size():
			_map(materials[surface], mappings[surface])
		mesh.set_surface_override_material(surface, materials[surface])
	_add_lods(mesh)
	for role in textures:
		_send("vat_" + role, textures[role])
	_send("vat_grid", grid)
	_send("vat_kind", kind)
	if "dust" in hooks:
		dust = DUST.new()
		dust.fill(hooks["dust"])
		add_child(dust)
	if has_rubble:
		_add_rubble(mesh.mesh)
	_process(0.0)


func _process(_delta: float) -> void:
	var target: Node3D = null if rewind_target.is_empty() else get_node_or_null(rewind_target)
	if target:
		_send("vat_rewind_point", target.global_transform.origin)
	_send("vat_rewind_range", Vector2(rewind_near, rewind_far if target else 0.0))
	_send("vat_clip", _numbers_of(clip))
	_send("vat_next_clip", _numbers_of(next_clip))
	_send("vat_next_time", next_time)
	_send("vat_fade", fade if next_clip in clips else 0.0)
	_send("vat_delay", delay)
	_send("vat_speed", speed)
	_send("vat_start_time", start_time)
	_send("vat_mode", mode)
	_send("vat_time", time)
	if dust:
		dust.visible = shows_dust
		dust.show_at((_numbers_of(clip).x + _frame()) / _numbers_of(clip).z)
	if rubble:
		_show_rubble(uses_rubble and is_over() and not (target and rewind_far > 0.0))


func set_time(seconds: float) -> void:
	var before: float = time
	time = seconds
	_send("vat_time", time)
	if seconds > before and follows_root and is_inside_tree() and not Engine.is_editor_hint():
		_travel(seconds - before)
	if seconds > before and mode != Mode.REVERSE and is_inside_tree():
		_fire(before, seconds)


# The name of the clip after the current one. Empty if that is the last.
func next_stage() -> String:
	var numbers: Vector4 = _numbers_of(clip)
	for clip_name in clips:
		if clips[clip_name][0] == numbers.x + numbers.y:
			return clip_name
	return ""


# Shows the end of a stage, and fires none of its events.
func jump_to(stage: String) -> void:
	clip = stage
	set_block_signals(true)
	set_time(delay + duration())
	set_block_signals(false)


# Whether the last clip has played to its end.
func is_over() -> bool:
	return mode == Mode.ONCE and next_stage() == "" and time - delay > duration() - 1e-4


func duration() -> float:
	var numbers: Vector4 = _numbers_of(clip)
	return (numbers.y - 1.0 + numbers.w) / numbers.z


# Of the current clip over the ground, in m/s.
func clip_speed() -> float:
	return travels[clip]["speed"] if clip in travels else 0.0


# How far a clip's extracted root motion has gone after some seconds, in the bake's axes. Laps add up.
func root_at(clip_name: String, seconds: float, how: int) -> Vector3:
	var path: Array = travels[clip_name]["path"] if clip_name in travels else []
	if path.size() == 0:
		return Vector3.ZERO
	var span: float = path.size() / 3.0 - 1.0
	var played: float = maxf(seconds, 0.0) * _numbers_of(clip_name).z
	var frame: float = _place_in(span, played, how)
	var laps: float = roundf((played - frame) / span) if how == Mode.LOOP else 0.0
	var within: Vector3 = _point(path, int(frame)).lerp(_point(path, int(frame) + 1), fmod(frame, 1.0))
	return within + _point(path, int(span)) * laps


# In world space, at the current time.
func socket(socket_name: String) -> Transform3D:
	for each in hooks["sockets"]:
		if each["name"] == socket_name:
			var frame: float = _numbers_of(clip).x + _frame()
			var before: Transform3D = _pose(each["frames"], int(frame))
			var after: Transform3D = _pose(each["frames"], int(frame) + 1)
			return global_transform * before.interpolate_with(after, frame - floorf(frame))
	push_error('%s has no socket "%s". Check the `sockets` setting.' % [name, socket_name])
	return global_transform


func _pose(numbers: Array, frame: int) -> Transform3D:
	var at: int = mini(7 * frame, numbers.size() - 7)
	var turn: Quaternion = Quaternion(numbers[at + 3], numbers[at + 4], numbers[at + 5], numbers[at + 6])
	return Transform3D(Basis(turn.normalized()), Vector3(numbers[at], numbers[at + 1], numbers[at + 2]))


func _point(path: Array, frame: int) -> Vector3:
	var at: int = mini(3 * frame, path.size() - 3)
	return Vector3(path[at], path[at + 1], path[at + 2])


func _travel(seconds: float) -> void:
	var move: Vector3 = root_at(clip, time - delay, mode) - root_at(clip, time - delay - seconds, mode)
	if next_clip in clips:
		var how: int = int(_numbers_of(next_clip).w)
		var next_move: Vector3 = root_at(next_clip, next_time, how) - root_at(next_clip, next_time - seconds, how)
		move = move.lerp(next_move, fade)
	position += transform.basis * move


func _frame() -> float:
	return _place_in(maxf(duration(), 1e-6), maxf(time - delay, 0.0), mode) * _numbers_of(clip).z


# As the shader's vat_frame.
func _place_in(span: float, played: float, how: int) -> float:
	var by_mode: Array = [
		played, fmod(played, span), span - absf(fmod(played, 2.0 * span) - span), span - played]
	return clampf(by_mode[how], 0.0, span)


func _fire(before: float, now: float) -> void:
	var span: float = duration()
	var lap: float = [INF, span, 2.0 * span][mode]
	var numbers: Vector4 = _numbers_of(clip)
	for event in hooks["events"]:
		var frame: float = event["time"] * numbers.z - numbers.x
		if frame < 0.0 or frame >= numbers.y:
			continue
		var due: float = delay + clampf(frame / numbers.z, 1e-6, span)  # one at 0 fires as playback starts
		if now >= due and (before < due or floorf((before - due) / lap) < floorf((now - due) / lap)):
			var passed: Dictionary = event.duplicate()
			var at: Array = event["position"]
			passed["position"] = to_global(Vector3(at[0], at[1], at[2]))
			at = event["velocity"]
			passed["velocity"] = global_transform.basis * Vector3(at[0], at[1], at[2])
			event_passed.emit(passed)


func _add_lods(main: MeshInstance3D) -> void:
	levels = [main]
	for lod in lods:
		var mesh: MeshInstance3D = _find_mesh(get_node("Lod%d" % levels.size()))
		mesh.custom_aabb = bounds
		mesh.visibility_range_begin = lod["distance"]
		levels[-1].visibility_range_end = lod["distance"]
		for surface in lod["surfaces"].size():
			mesh.set_surface_override_material(surface, materials[lod["surfaces"][surface]])
		levels.append(mesh)


# With copies of the bake's own materials, held at its first frame, so that the swap cannot be seen.
func _add_rubble(moving: Mesh) -> void:
	rubble = rubble_scene.instantiate()
	add_child(rubble)
	var heap: MeshInstance3D = _find_mesh(rubble)
	for surface in heap.mesh.get_surface_count():
		for own in moving.get_surface_count():
			if moving.surface_get_material(own).resource_name == heap.mesh.surface_get_material(surface).resource_name:
				var still: ShaderMaterial = materials[own].duplicate()
				still.set_shader_parameter("vat_clip", Vector4(0, 1, 1, 0))
				heap.set_surface_override_material(surface, still)


func _show_rubble(shown: bool) -> void:
	if rubble.visible == shown:
		return
	rubble.visible = shown
	for level in levels:
		level.visible = not shown
	for body in rubble.get_children():
		for shape in body.get_children():
			shape.set_deferred("disabled", not shown)


func _numbers_of(clip_name: String) -> Vector4:
	var numbers: Array = clips.get(clip_name, clips.values()[0])
	return Vector4(numbers[0], numbers[1], numbers[2], numbers[3])


func _send(uniform: String, value: Variant) -> void:
	for material in materials:
		material.set_shader_parameter(uniform, value)


func _find_mesh(node: Node) -> MeshInstance3D:
	return node as MeshInstance3D if node is MeshInstance3D else _find_mesh(node.get_child(0))


func _map(material: ShaderMaterial, mapping: Dictionary) -> void:
	for key in mapping:
		if key.ends_with("_uv"):
			var n: Array = mapping[key]
			material.set_shader_parameter(key.trim_suffix("v"), Vector4(n[1], n[2], n[3], n[0]))
			material.set_shader_parameter(key.trim_suffix("uv") + "v", Vector4(n[4], n[5], n[6], 0.0))
		else:
			material.set_shader_parameter(key, mapping[key])


func _convert(source: BaseMaterial3D) -> ShaderMaterial:
	var code: String = SHADER.code
	if source.cull_mode == BaseMaterial3D.CULL_DISABLED:
		code = code.replace("cull_back", "cull_disabled")
	if source.transparency == BaseMaterial3D.TRANSPARENCY_ALPHA_SCISSOR:
		code = code.replace("// The alpha line goes here.", "if (base.a < alpha_cutoff) discard;")
	elif source.transparency != BaseMaterial3D.TRANSPARENCY_DISABLED:
		code = code.replace("// The alpha line goes here.", "ALPHA = base.a;")
		code = code.replace("render_mode ", "render_mode depth_prepass_alpha, ")  # as Godot imports it
	var material: ShaderMaterial = ShaderMaterial.new()
	material.shader = SHADER if code == SHADER.code else Shader.new()
	if material.shader != SHADER:
		material.shader.code = code
	for property in COPIED:
		material.set_shader_parameter(property, source.get(property))
	# Godot's importer may add an emission map to black, where the shader multiplies.
	if source.emission_texture and source.emission_operator == BaseMaterial3D.EMISSION_OP_ADD:
		material.set_shader_parameter("emission", Color.WHITE)
	material.set_shader_parameter("vertex_color_use_as_albedo", vertex_colors)
	return material
