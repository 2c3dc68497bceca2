# For each mode and each of times.json, saves the events fired and where the socket is.
extends SceneTree

var _events: Array = []


func _init() -> void:
	yield(self, "idle_frame")
	var file: File = File.new()
	file.open("res://times.json", File.READ)
	var times: Array = parse_json(file.get_as_text())
	file.close()
	var found: Array = []
	for mode in 4:
		found.append(_follow(mode, times))
	file.open(_output(), File.WRITE)
	file.store_string(to_json(found))
	file.close()
	quit()


func _output() -> String:
	return "res://hooks.json"


func _bake_in(mode: int) -> Spatial:
	var bake: Spatial = load("res://vatbake/scene_vat/scene_vat.tscn").instance()
	bake.mode = mode
	bake.delay = 0.5
	bake.rotation.y = PI / 2
	bake.scale = Vector3(1.5, 1.5, 1.5)
	bake.connect("event_passed", self, "_note")
	root.add_child(bake)
	return bake


func _follow(mode: int, times: Array):
	var bake: Spatial = _bake_in(mode)
	var steps: Array = []
	for time in times:
		_events = []
		bake.time = time
		var at: Transform = bake.socket("SOCKET_lamp")
		var rows: Array = [_row(at.basis.x, 0), _row(at.basis.y, 0), _row(at.basis.z, 0), _row(at.origin, 1)]
		steps.append({"events": _events, "socket": rows})
	return steps


func _note(event: Dictionary) -> void:
	_events.append(_row(event.position, event.piece))


func _row(vector: Vector3, last: int) -> Array:
	return [vector.x, vector.y, vector.z, last]
