# Swaps an intact model for the VatBakes among its children, and plays them: the building first,
# and then any props. Written by vatbake. MIT licence.
class_name VatPlayer
extends Spatial

signal finished

export var intact: NodePath  # hidden when the bakes start
export var offset: Vector3 = Vector3.ZERO  # m, of the bakes from where they were placed
export var delay: float = 0.0  # s, from play() to the swap
# From the share of the clip's length that has passed to the share of the clip that is shown.
export var time_curve: Curve
export var autoplay: bool = false

var _bakes: Array = []
var _elapsed: float = 0.0
var _has_begun: bool = false


func _ready() -> void:
	for child in get_children():
		if child is VatBake:
			child.translation += offset
			_bakes.append(child)
	reset()
	if autoplay:
		play()


func _process(delta: float) -> void:
	advance(delta)


func play() -> void:
	reset()
	_has_begun = true
	set_process(true)


# Plays the first stage of damage, and at each later call the next. False if none is left.
func play_next() -> bool:
	var stage: String = _bakes[0].next_stage() if _has_begun else _bakes[0].clip
	if stage != "":
		play_stage(stage)
	return stage != ""


# From its start, with no delay.
func play_stage(stage: String) -> void:
	_begin(stage)
	for bake in _bakes:
		bake.time = 0.0
	_elapsed = delay
	set_process(true)


# Shows the end of a stage at once, as when a game is loaded.
func jump_to(stage: String) -> void:
	_begin(stage)
	for bake in _bakes:
		bake.jump_to(bake.clip)
	set_process(false)


func reset() -> void:
	_has_begun = false
	_elapsed = 0.0
	for bake in _bakes:
		bake.time = 0.0  # or a replay would miss its first events
	_show_bakes(false)
	set_process(false)


func advance(seconds: float) -> void:
	_elapsed += seconds
	var played: float = _elapsed - delay
	if played < 0.0:
		return
	_show_bakes(true)
	var is_over: bool = true
	for bake in _bakes:
		var span: float = bake.delay + bake.duration()
		var repeats: bool = bake.mode == VatBake.Mode.LOOP or bake.mode == VatBake.Mode.PING_PONG
		var laps: float = floor(played / span) if repeats else 0.0
		var share: float = min(played / span - laps, 1.0)
		bake.time = (laps + (time_curve.interpolate(share) if time_curve else share)) * span
		is_over = is_over and not repeats and played >= span
	if is_over:
		set_process(false)
		emit_signal("finished")


func _begin(stage: String) -> void:
	if not stage in _bakes[0].clips:
		push_error('%s has no stage "%s". It has: %s.' % [name, stage, _bakes[0].clips.keys()])
	_has_begun = true
	_show_bakes(true)
	for bake in _bakes:
		if stage in bake.clips:
			bake.clip = stage


func _show_bakes(shown: bool) -> void:
	for bake in _bakes:
		bake.visible = shown
	if not intact.is_empty():
		get_node(intact).visible = not shown
