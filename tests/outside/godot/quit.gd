# Godot 3 has no flag to import and quit, so this editor plugin waits for the last import.
tool
extends EditorPlugin


func _process(_delta: float) -> void:
	var stem: String = "res://vatbake/scene_vat/scene_vat"
	if get_editor_interface().get_resource_filesystem().is_scanning():
		return
	for ending in [".glb", "_position.exr", "_rotation.exr", "_pieces.exr"]:
		var settings: ConfigFile = ConfigFile.new()
		if settings.load(stem + ending + ".import") != OK or not settings.has_section("deps"):
			return
	printerr("All imported.")  # not buffered, so a crash cannot lose it
	get_tree().quit()
