# For each mode, saves the clip's speed and where the bake is at each of times.json.
extends "hooks.gd"


func _output() -> String:
	return "res://travels.json"


func _follow(mode: int, times: Array):
	var bake: Spatial = _bake_in(mode)
	var places: Array = []
	for time in times:
		bake.time = time
		places.append([bake.translation.x, bake.translation.y, bake.translation.z])
	return {"speed": bake.clip_speed(), "places": places}
