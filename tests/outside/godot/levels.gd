# Lets the kit's scene play by itself, and saves what it covers from each distance in request.json.
extends SceneTree


func _init() -> void:
	var file: File = File.new()
	file.open("res://request.json", File.READ)
	var request: Array = parse_json(file.get_as_text())
	var bake: Spatial = load("res://vatbake/scene_vat/scene_vat.tscn").instance()
	bake.speed = request.pop_front()
	bake.start_time = request.pop_front()
	var camera: Camera = Camera.new()
	var view: Viewport = Viewport.new()
	view.size = Vector2(256, 256)
	view.transparent_bg = true
	view.render_target_update_mode = Viewport.UPDATE_ALWAYS
	view.add_child(bake)
	view.add_child(camera)
	root.add_child(view)
	for i in request.size():
		camera.set_orthogonal(20, 1, request[i] + 150)
		camera.translation = Vector3(0, 0, request[i])
		for _frame in 3:
			yield(VisualServer, "frame_post_draw")
		var image: Image = view.get_texture().get_data()
		image.convert(Image.FORMAT_RGBA8)
		file.open("res://shot%d.raw" % i, File.WRITE)
		file.store_buffer(image.get_data())
		file.close()
		print("shown ", [bake.levels[0].visible, bake.levels[1].visible])
	quit()
