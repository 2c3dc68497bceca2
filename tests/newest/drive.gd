# Does what request.json asks of the kit, and writes the answers to found.json.
extends SceneTree

const SIDE: int = 256  # pixels, across 20 m

var _fired: Array = []


func _init() -> void:
	await process_frame
	var found: Array = []
	for each in JSON.parse_string(FileAccess.get_file_as_string("res://request.json")):
		found.append(await call("_" + each["do"], each))
	FileAccess.open("res://found.json", FileAccess.WRITE).store_string(JSON.stringify(found))
	quit()


func _bake(request: Dictionary) -> Node3D:
	var bake: Node3D = load("res://vatbake/%s/%s.tscn" % [request["name"], request["name"]]).instantiate()
	for key in request.get("values", {}):
		bake.set(key, request["values"][key])
	if request.get("turned", false):
		bake.rotation.y = PI / 2
		bake.scale = Vector3.ONE * 1.5
	bake.event_passed.connect(func(event: Dictionary) -> void: _fired.append(_row(event.position, event.piece)))
	return bake


func _row(vector: Vector3, last: float) -> Array:
	return [vector.x, vector.y, vector.z, last]


func _view_of(node: Node3D, height: float, away: float = 50.0) -> SubViewport:
	var view: SubViewport = SubViewport.new()
	view.size = Vector2i(SIDE, SIDE)
	view.transparent_bg = true
	view.own_world_3d = true
	view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	var camera: Camera3D = Camera3D.new()
	camera.set_orthogonal(20, 1, away + 150)
	camera.position = Vector3(0, height, away)
	for child in [node, camera, DirectionalLight3D.new()]:
		view.add_child(child)
	root.add_child(view)
	return view


# RGBA, in rows from the bottom.
func _picture(view: SubViewport) -> String:
	for _frame in 3:
		await physics_frame
		await RenderingServer.frame_post_draw
	var image: Image = view.get_texture().get_image()
	image.convert(Image.FORMAT_RGBA8)
	image.flip_y()
	return Marshalls.raw_to_base64(image.get_data())


# Each instance is its place on x, and its custom data.
func _crowd(bake: Node3D, instances: Array) -> void:
	var single: MeshInstance3D = bake.find_children("", "MeshInstance3D", true, false)[0]
	var many: MultiMeshInstance3D = MultiMeshInstance3D.new()
	many.multimesh = MultiMesh.new()
	many.multimesh.transform_format = MultiMesh.TRANSFORM_3D
	many.multimesh.use_custom_data = true
	many.multimesh.mesh = single.mesh
	many.multimesh.instance_count = instances.size()
	many.material_override = bake.materials[0]
	for i in instances.size():
		var own: Array = instances[i]
		many.multimesh.set_instance_transform(i, Transform3D(Basis(), Vector3(own[0], 0, 0)))
		many.multimesh.set_instance_custom_data(i, Color(own[1], own[2], own[3], own[4]))
	single.visible = false
	bake.add_child(many)


func _shot(request: Dictionary) -> String:
	var bake: Node3D = _bake(request)
	var view: SubViewport = _view_of(bake, request.get("height", 0.0))
	if "instances" in request:
		_crowd(bake, request["instances"])
	var picture: String = await _picture(view)
	view.free()
	return picture


# How many triangles are drawn from that far away, and the picture.
func _level(request: Dictionary) -> Array:
	var view: SubViewport = _view_of(_bake(request), 0.0, request["away"])
	var picture: String = await _picture(view)
	var count: int = view.get_render_info(Viewport.RENDER_INFO_TYPE_VISIBLE, Viewport.RENDER_INFO_PRIMITIVES_IN_FRAME)
	view.free()
	return [count, picture]


# By a sun behind the camera, or by white ambient light alone.
func _look(request: Dictionary) -> String:
	var view: SubViewport = _view_of(_bake(request), 0.0)
	var environment: Environment = Environment.new()
	environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	environment.ambient_light_color = Color.BLACK if request["sun"] else Color.WHITE
	environment.reflected_light_source = Environment.REFLECTION_SOURCE_DISABLED
	view.get_camera_3d().environment = environment
	view.get_child(2).visible = request["sun"]
	var picture: String = await _picture(view)
	view.free()
	return picture


func _follow(request: Dictionary) -> Array:
	var bake: Node3D = _bake(request)
	root.add_child(bake)
	var steps: Array = []
	for time in request["times"]:
		_fired = []
		bake.time = time
		var at: Transform3D = bake.socket(request["socket"]) if "socket" in request else bake.transform
		steps.append({"events": _fired, "speed": bake.clip_speed(),
				"socket": [_row(at.basis.x, 0), _row(at.basis.y, 0), _row(at.basis.z, 0), _row(at.origin, 1)]})
	bake.free()
	return steps


func _stages(request: Dictionary) -> Dictionary:
	var player: Node3D = load("res://vatbake/vat_player.gd").new()
	var bake: Node3D = _bake(request)
	player.add_child(bake)
	var view: SubViewport = _view_of(player, 9.5)
	var steps: Array = []
	while player.play_next():
		player.set_process(false)
		for share in [0.45, 0.6]:
			_fired = []
			player.advance(share * bake.duration())
			var picture: String = await _picture(view)
			var ray: PhysicsRayQueryParameters3D = PhysicsRayQueryParameters3D.create(Vector3(0, 30, 0), Vector3.DOWN)
			steps.append({"clip": bake.clip, "fired": _fired.size(), "picture": picture, "rubble": bake.rubble.visible,
					"solid": not bake.get_world_3d().direct_space_state.intersect_ray(ray).is_empty()})
	bake.uses_rubble = false
	return {"steps": steps, "without_rubble": await _picture(view)}
