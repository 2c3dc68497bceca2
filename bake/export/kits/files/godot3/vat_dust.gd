# Draws a bake's puffs of dust. VatBake adds one by itself. Written by vatbake. MIT licence.
tool
extends MultiMeshInstance

const STRIDE: int = 13  # time, life, position, drift, size, colour and opacity

var _puffs: Array = []


func fill(dust: Dictionary) -> void:
	_puffs = dust["puffs"]
	var texels: PoolByteArray = PoolByteArray()
	for alpha in Marshalls.base64_to_raw(dust["sprite"]):
		texels.append_array(PoolByteArray([255, alpha]))
	var side: int = int(dust["side"])
	var look: SpatialMaterial = SpatialMaterial.new()
	var image: Image = Image.new()
	image.create_from_data(side, side, false, Image.FORMAT_LA8, texels)
	look.albedo_texture = ImageTexture.new()
	look.albedo_texture.create_from_image(image, Texture.FLAG_FILTER)
	look.flags_unshaded = true
	look.flags_transparent = true
	look.vertex_color_use_as_albedo = true
	look.params_billboard_mode = SpatialMaterial.BILLBOARD_ENABLED
	look.params_billboard_keep_scale = true
	material_override = look
	cast_shadow = SHADOW_CASTING_SETTING_OFF
	multimesh = MultiMesh.new()
	multimesh.transform_format = MultiMesh.TRANSFORM_3D
	multimesh.color_format = MultiMesh.COLOR_FLOAT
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
		var alpha: float = _puffs[at + 12] * min(8.0 * age, 1.0) * (1.0 - age) * (1.0 - age)
		multimesh.set_instance_transform(shown, Transform(Basis().scaled(Vector3.ONE * size), place))
		multimesh.set_instance_color(shown, Color(_puffs[at + 9], _puffs[at + 10], _puffs[at + 11], alpha))
		shown += 1
	multimesh.visible_instance_count = shown


func _vector(at: int) -> Vector3:
	return Vector3(_puffs[at], _puffs[at + 1], _puffs[at + 2])
