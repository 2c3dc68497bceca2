# Plays the kit's scene under a VatPlayer, and saves what a 20 m square of it covers.
extends SceneTree


func _init() -> void:
	var intact: Spatial = Spatial.new()
	intact.name = "Intact"
	var player: Spatial = load("res://vatbake/vat_player.gd").new()
	var bake: Spatial = load("res://vatbake/scene_vat/scene_vat.tscn").instance()
	player.add_child(bake)
	player.intact = "../Intact"
	player.delay = 1.0
	player.offset = Vector3(1, 0, 0)
	player.rotation.y = PI / 2
	player.scale = Vector3(1.5, 1.5, 1.5)
	var camera: Camera = Camera.new()
	camera.set_orthogonal(20, 1, 200)
	var view: Viewport = Viewport.new()
	view.size = Vector2(256, 256)
	view.transparent_bg = true
	view.render_target_update_mode = Viewport.UPDATE_ALWAYS
	for node in [intact, player, camera]:
		view.add_child(node)
	root.add_child(view)
	yield(self, "idle_frame")
	# Seconds to advance, and the height of the camera.
	var shots: Array = [[0.5, 0], [0.5, 0], [1.55, 0], [9.0, -11], [0.0, 0]]
	for i in shots.size():
		player.advance(shots[i][0])
		camera.translation = Vector3(0, shots[i][1], 50)
		if i == 4:
			bake.rewind_target = "../../Intact"
			bake.rewind_near = 3.0
			bake.rewind_far = 6.0
		for _frame in 3:
			yield(VisualServer, "frame_post_draw")
		var file: File = File.new()
		file.open("res://shot%d.raw" % i, File.WRITE)
		var image: Image = view.get_texture().get_data()
		image.convert(Image.FORMAT_RGBA8)
		file.store_buffer(image.get_data())
		file.close()
		print("intact ", intact.visible)
	quit()
