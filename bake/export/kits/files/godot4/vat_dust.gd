# Draws a bake's puffs of dust. VatBake adds one by itself. Written by vatbake. MIT licence.
@tool
extends MultiMeshInstance3D

const STRIDE: int = 13  # time, life, position, drift, size, colour and opacity

var _puffs: Array = []


func fill(dust: Dictionary) -> void:
	_puffs = dust["puffs"]
	var texels: PackedByteArray = PackedByteArray()
	for alpha in Marshalls.base64_to_raw(dust["sprite"]):
		texels.append_array(PackedByteArray([255, alpha]))
	var side: int = int(dust["side"])
	var look: StandardMaterial3D = StandardMaterial3D.new()
	look.albedo_texture = ImageTexture.create_from_image(
			Image.create_from_data(side, side, false, Image.FORMAT_LA8, texels))
	look.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	look.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	look.vertex_color_use_as_albedo = true
	look.billboard_mode = BaseMaterial3D.BILLBOARD_ENABLED
	look.billboard_keep_scale = true
	material_override = look
	cast_shadow = SHADOW_CASTING_SETTING_OFF
	multimesh = MultiMesh.new()
	multimesh.transform_format = MultiMesh.TRANSFORM_3D
	multimesh.use_colors = true
	multimesh.mesh = QuadMesh.new()
	multimesh.instance_count = int(float(_puffs.size()) / STRIDE)


# `seconds` count from the bake's first frame, through all of its clips.
func show_at(seconds: float) -> void:
	var shown: int = 0
	for at in range(0, _puffs.size(), STRIDE):
		var age: float = (seconds - _puffs[at]) / _puffs[at + 1]
		if age <= 0.0 or age >= 1.0:
			continue
		var spread: float = 1.0 - pow(1.0 - age, 3.0)
		var size: float = _puffs[at + 8] * (0.35 + 0.65 * spread)
		var place: Vector3 = _vector(at + 2) + _vector(at + 5) * spread
		var alpha: float = _puffs[at + 12] * minf(8.0 * age, 1.0) * (1.0 - age) * (1.0 - age)
		multimesh.set_instance_transform(shown, Transform3D(Basis().scaled(Vector3.ONE * size), place))
		multimesh.set_instance_color(shown, Color(_puffs[at + 9], _puffs[at + 10], _puffs[at + 11], alpha))
		shown += 1
	multimesh.visible_instance_count = shown


func _vector(at: int) -> Vector3:
	return Vector3(_puffs[at], _puffs[at + 1], _puffs[at + 2])
