# Plays the stages of a bake through under a VatPlayer, and saves what it shows at each step.
extends SceneTree

var _fired: Array = []


func _init() -> void:
	var player: Spatial = load("res://vatbake/vat_player.gd").new()
	var bake: Spatial = load("res://vatbake/scene_vat/scene_vat.tscn").instance()
	bake.connect("event_passed", self, "_note")
	player.add_child(bake)
	root.add_child(player)
	yield(self, "idle_frame")
	var steps: Array = []
	while player.play_next():
		player.set_process(false)
		for share in [0.45, 0.6]:
			player.advance(share * bake.duration())
			steps.append(yield(_look(bake), "completed"))
	player.jump_to("breach")
	steps.append(yield(_look(bake), "completed"))
	var file: File = File.new()
	file.open("res://stages.json", File.WRITE)
	file.store_string(to_json(steps))
	file.close()
	quit()


func _look(bake: Spatial) -> Dictionary:
	for _frame in 3:
		yield(self, "physics_frame")
		yield(self, "idle_frame")
	var hit: Dictionary = root.world.direct_space_state.intersect_ray(Vector3(0, 30, 0), Vector3(0, -1, 0))
	var step: Dictionary = {"clip": bake.clip, "fired": _fired, "puffs": bake.dust.multimesh.visible_instance_count,
			"rubble": bake.rubble.visible, "solid": not hit.empty()}
	_fired = []
	return step


func _note(event: Dictionary) -> void:
	_fired.append(event.time)
