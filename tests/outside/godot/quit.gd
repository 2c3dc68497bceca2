# Godot 3 has no flag to import and quit, so this editor plugin waits for the last import.
tool
extends EditorPlugin

const FOLDER: String = "res://vatbake/scene_vat/"


func _is_imported(file: String) -> bool:
	var settings: ConfigFile = ConfigFile.new()
	return settings.load(FOLDER + file + ".import") == OK and settings.has_section("deps")


func _process(_delta: float) -> void:
	var folder: Directory = Directory.new()
	if get_editor_interface().get_resource_filesystem().is_scanning() or folder.open(FOLDER) != OK:
		return
	folder.list_dir_begin(true)
	var file: String = folder.get_next()
	while file != "":
		if file.get_extension() in ["glb", "exr", "png"] and not _is_imported(file):
			return
		file = folder.get_next()
	printerr("All imported.")  # not buffered, so a crash cannot lose it
	get_tree().quit()
