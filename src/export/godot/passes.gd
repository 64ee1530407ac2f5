const STEPS_PER_SECOND := 30.0
# Godot's inspector has 20 layers, so these are free.
const DATA_LAYER := 1 << 31
const HIDING_LAYER := 1 << 30
const MIRROR_LAYER := 1 << 28
const USER_LAYERS := (1 << 20) - 1
const OBJECT_LAYERS := 8
const NO_CULLING := 16384.0
const MORPH_WEIGHTS := ["scene_morph_weights_0_to_3", "scene_morph_weights_4_to_7"]

## The material whose parameters the passes use, and which is given their textures.
@export var material: ShaderMaterial
## The canvas layer of the first effect. An effect changes the layers below its own.
## One with passes may show its own view of the scene, so it comes before the others.
@export var first_layer := 1 if PASSES else 2
## The time of the passes that read their previous frame, in seconds.
var time := 0.0

var _size := Vector2i.ZERO
var _last_viewport: SubViewport
var _textures: Dictionary[String, Texture2D] = {}
var _materials: Array[ShaderMaterial] = []
var _updates: Array[Callable] = []
var _stepped: Array[SubViewport] = []
var _step := -1
var _after_first_step: Array[Callable] = []


func _ready() -> void:
	# After whatever moves the camera.
	process_priority = 1000
	process_mode = PROCESS_MODE_ALWAYS


func _process(delta: float) -> void:
	var stretch := get_viewport().get_stretch_transform().get_scale()
	var size := Vector2i((get_viewport().get_visible_rect().size * stretch).round()).maxi(1)
	var is_stale := _size == Vector2i.ZERO or (size != _size and PASSES.any(_follows_screen))
	_size = size
	if is_stale:
		_build()
	elif not get_tree().paused:
		time += delta
	for update in _updates:
		update.call()
	_advance()
	_share_parameters()


## Finds the passes' objects again. Call it after you add or remove one.
func refresh() -> void:
	_size = Vector2i.ZERO


## A pass that does not keeps what it has drawn when the window is resized.
func _follows_screen(described: Dictionary) -> bool:
	return described.size == 0 or described.kind in ["scene", "depth"]


func _build() -> void:
	for child in get_children(true):
		if child.has_meta(&"matsmith"):
			child.free()
	for list: Variant in [_textures, _materials, _updates, _stepped, _after_first_step]:
		list.clear()
	_last_viewport = null
	_step = -1
	for described: Dictionary in PASSES:
		var size: Vector2i = Vector2i.ONE * described.size if described.size else _size
		if described.kind in ["texture", "mip"]:
			_add_texture_pass(described, size.maxi(2))
		else:
			_add_object_pass(described, size.maxi(2))
	if _last_viewport:
		_adopt(_last_viewport)
	for position_in_order in EFFECTS.size():
		_add_effect(EFFECTS[position_in_order], position_in_order)
	for key in _textures:
		_share(key, _textures[key])
	if SCENE_SPHERE:
		var sphere: RefCounted = _instance_of(SCENE_SPHERE)
		var is_users := func(node: Node) -> bool: return not node.has_meta(&"matsmith")
		sphere.objects = _scene_nodes("GeometryInstance3D").filter(is_users)
		_updates.append(_share_grey_ranges.bind(sphere))
	if MORPH_WEIGHTS[0] in PARAMETERS:
		for source in _scene_nodes("MeshInstance3D").filter(_morphs_with_material).slice(0, 1):
			_updates.append(_share_morph_weights.bind(weakref(source)))


func _adopt(node: Node) -> void:
	node.set_meta(&"matsmith", true)
	add_child(node, false, INTERNAL_MODE_BACK)


## The material, and those of its mesh passes.
func _chain() -> Array[ShaderMaterial]:
	var chain: Array[ShaderMaterial] = [material]
	while chain[-1].next_pass is ShaderMaterial:
		chain.append(chain[-1].next_pass)
	return chain


func _material_of(shader: Shader) -> ShaderMaterial:
	var made := ShaderMaterial.new()
	made.shader = shader
	_materials.append(made)
	return made


func _share(key: StringName, value: Variant) -> void:
	for reader in _materials + _chain():
		reader.set_shader_parameter(key, value)


func _share_grey_ranges(sphere: RefCounted) -> void:
	var camera := get_viewport().get_camera_3d()
	if camera:
		sphere.update(global_position.y)
		_share(&"msGreyRange", sphere.grey_range(camera.get_camera_transform()))
		_share(&"msMirrorGreyRange", sphere.grey_range(_reflected(camera.get_camera_transform())))


func _morphs_with_material(source: MeshInstance3D) -> bool:
	var surfaces := range(source.get_surface_override_material_count())
	return material in surfaces.map(source.get_active_material) and source.get_blend_shape_count() > 0


func _share_morph_weights(original: WeakRef) -> void:
	var source: MeshInstance3D = original.get_ref()
	if not source:
		return
	for row in MORPH_WEIGHTS.size():
		var weights := Vector4.ZERO
		for column in mini(source.get_blend_shape_count() - 4 * row, 4):
			weights[column] = source.get_blend_shape_value(4 * row + column)
		_share(MORPH_WEIGHTS[row], weights)


func _share_parameters() -> void:
	var camera := get_viewport().get_camera_3d()
	var half := Vector2(_size) / mini(_size.x, _size.y)
	var clip := Projection.create_orthogonal(-half.x, half.x, -half.y, half.y, -1.0, 1.0)
	if camera:
		clip = camera.get_camera_projection()
	var eye := camera.get_camera_transform() if camera else Transform3D()
	_share(&"msCameraView", Projection(eye.affine_inverse()))
	_share(&"msCameraClip", _with_unit_depth(clip))
	_share(&"msStepTime", _step / STEPS_PER_SECOND)
	if PASSES.any(func(described: Dictionary) -> bool: return described.is_mirror):
		_share(&"scene_ground_height", global_position.y)
		_share(&"msFloorHeight", global_position.y)
	for key: String in PARAMETERS:
		for reader in _materials:
			reader.set_shader_parameter(key, material.get_shader_parameter(key))


## A graph's depth runs from 0 to 1, and a camera's from -1.
func _with_unit_depth(clip: Projection) -> Projection:
	return Projection(Transform3D(Basis.from_scale(Vector3(1, 1, 0.5)), Vector3(0, 0, 0.5))) * clip


func _advance() -> void:
	var step := floori(time * STEPS_PER_SECOND + 0.001)
	if step == _step:
		return
	while _step >= 0 and _after_first_step:
		_after_first_step.pop_back().call()
	_step = step
	for viewport in _stepped:
		viewport.render_target_update_mode = SubViewport.UPDATE_ONCE


## Godot draws a viewport after those inside it, so each holds the one before.
func _viewport(described: Dictionary, size: Vector2i) -> SubViewport:
	var viewport := SubViewport.new()
	viewport.size = size
	viewport.use_hdr_2d = true
	viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	if described.has_feedback:
		viewport.render_target_update_mode = SubViewport.UPDATE_DISABLED
		_stepped.append(viewport)
	if _last_viewport:
		viewport.add_child(_last_viewport)
	_last_viewport = viewport
	return viewport


func _canvas(described: Dictionary, size: Vector2i) -> SubViewport:
	var viewport := _viewport(described, size)
	viewport.disable_3d = true
	viewport.transparent_bg = true
	return viewport


func _fill(parent: Node, area: Rect2, with: Material) -> ColorRect:
	var rect := ColorRect.new()
	rect.position = area.position
	rect.size = area.size
	rect.material = with
	rect.mouse_filter = Control.MOUSE_FILTER_IGNORE
	parent.add_child(rect)
	return rect


func _draw_texture(described: Dictionary, size: Vector2i, with: Material) -> Texture2D:
	var viewport := _canvas(described, size)
	_fill(viewport, Rect2(Vector2.ZERO, size), with)
	return viewport.get_texture()


func _resolver(settings: Dictionary, shader := RESOLVE) -> ShaderMaterial:
	var made := ShaderMaterial.new()
	made.shader = shader
	for key: String in settings:
		made.set_shader_parameter(key, settings[key])
	return made


func _feed_back(described: Dictionary, drawn: Texture2D, size: Vector2i, readers: Array) -> void:
	if not described.has_feedback:
		return
	var previous := _draw_texture(described, size, _resolver({"picture": drawn}))
	for reader: ShaderMaterial in readers:
		_after_first_step.append(reader.set_shader_parameter.bind(&"msDrawn_previous_frame", previous))


func _add_texture_pass(described: Dictionary, size: Vector2i) -> void:
	var own: Array[ShaderMaterial] = [_material_of(described.shaders[0])]
	var levels: Array[Texture2D] = [_draw_texture(described, size, own[0])]
	_textures[described.color] = levels[0]
	if described.kind == "mip":
		var areas: Array[Rect2] = [Rect2(Vector2.ZERO, size)]
		while maxi(size.x, size.y) >> levels.size():
			var level := levels.size()
			var next := _resolver({"picture": levels[-1]})
			if described.shaders.size() > 1:
				next = _material_of(described.shaders[1])
				next.set_shader_parameter(&"msDrawn_previous_level", levels[-1])
				next.set_shader_parameter(&"msMipLevel", float(level))
				own.append(next)
			var smaller := size / (1 << level)
			areas.append(Rect2(Vector2(2 * (size.x - smaller.x) + level, 0), smaller.maxi(1)))
			levels.append(_draw_texture(described, smaller.maxi(2), next))
		var row := _canvas(described, Vector2i(2 * size.x + 16, size.y))
		for level in levels.size():
			_fill(row, areas[level], _resolver({"picture": levels[level]}))
		_textures[described.color] = row.get_texture()
	_feed_back(described, levels[0], size, own)


func _add_object_pass(described: Dictionary, size: Vector2i) -> void:
	var world := get_viewport().find_world_3d()
	var layers := HIDING_LAYER if described.hides_material else 0
	var own: Array[ShaderMaterial] = []
	if described.shaders:
		world = World3D.new()
		own.append(_material_of(described.shaders[0]))
	elif described.objects:
		layers |= _layer_for(described.objects)
	# A camera's pixels are square, and a pass sees all of the screen whatever its own shape.
	var seen := size
	if described.kind != "uv":
		seen.x = roundi(float(size.y) * _size.x / _size.y)
	var is_clipped: bool = described.is_mirror and not own
	var settings := {"is_mirrored": described.is_mirror, "padding": described.padding}
	if described.color:
		settings.picture = _picture_view(described, seen, world, layers).get_texture()
	var data: SubViewport
	if own:
		data = _view(described, seen, world, layers | DATA_LAYER)
		_add_copies(data, described, own[0])
	elif described.depth or is_clipped:
		data = _depth_view(described, seen, world, layers)
	if data:
		settings.data = data.get_texture()
	var clip := _add_clip(described, data, layers) if is_clipped else null
	if described.color:
		settings.mode = 2 if own else 1
		_textures[described.color] = _draw_texture(described, size, _resolver(settings))
		_add_overlays(clip, size, false)
		_feed_back(described, _textures[described.color], size, own)
	if described.depth:
		settings.mode = 3
		_textures[described.depth] = _draw_texture(described, size, _resolver(settings))
		_add_overlays(clip, size, true)


func _picture_view(
	described: Dictionary, size: Vector2i, world: World3D, layers: int
) -> SubViewport:
	var viewport := _view(described, size, world, layers)
	viewport.transparent_bg = not described.objects.is_empty()
	return viewport


## Its camera carries a quad that turns the depth buffer into colours.
func _depth_view(described: Dictionary, size: Vector2i, world: World3D, layers: int) -> SubViewport:
	var viewport := _view(described, size, world, layers | DATA_LAYER)
	viewport.debug_draw = Viewport.DEBUG_DRAW_UNSHADED
	var reader := ShaderMaterial.new()
	reader.shader = READ_DEPTH
	reader.render_priority = Material.RENDER_PRIORITY_MAX
	var quad := _quad(reader, DATA_LAYER)
	viewport.get_child(-1).add_child(quad)
	viewport.set_meta(&"reader", quad)
	return viewport


## Adds the views that stand in where a mirror's camera sees something under the floor.
func _add_clip(described: Dictionary, unclipped: SubViewport, layers: int) -> RefCounted:
	var clip: RefCounted = _instance_of(MIRROR_CLIP)
	clip.objects = _instance_of(MIRROR_OBJECTS)
	clip.objects.material = material
	_adopt(clip.objects)
	clip.unclipped = unclipped
	clip.has_depth = described.depth != ""
	var world := unclipped.world_3d
	var unused := Vector2i(2, 2)
	for _patch: int in clip.PATCHES:
		var picture := _picture_view(described, unused, world, layers) if described.color else null
		var data := _depth_view(described, unused, world, layers) if described.depth else null
		clip.add_patch(picture, data)
	_updates.append(_update_clip.bind(clip))
	return clip


func _update_clip(clip: RefCounted) -> void:
	clip.update(global_position.y)
	var camera: Camera3D = clip.unclipped.get_camera_3d()
	if camera:
		clip.objects.share_view({
			"msMirrorView": Projection(camera.transform.affine_inverse()),
			"msMirrorClip": _with_unit_depth(camera.get_camera_projection()),
			"msMirrorRange": Vector2(camera.near, camera.far),
		})


## A script's constant is null in an export that does not need it, where `new` would not compile.
func _instance_of(script: GDScript) -> Object:
	return script.new()


## Lets a mirror's further views draw over the last viewport.
func _add_overlays(clip: RefCounted, size: Vector2i, is_depth: bool) -> void:
	for patch: RefCounted in clip.patches if clip else []:
		var settings := {"is_depth": is_depth, "unclipped": clip.unclipped.get_texture()}
		if is_depth:
			settings.data = patch.data.get_texture()
		else:
			settings.picture = patch.picture.get_texture()
		var area := Rect2(Vector2.ZERO, size)
		patch.overlays.append(_fill(_last_viewport, area, _resolver(settings, PATCH)))


## A viewport that looks at a world from the main camera, or from its mirror image.
func _view(described: Dictionary, size: Vector2i, world: World3D, layers: int) -> SubViewport:
	var viewport := _viewport(described, size)
	viewport.world_3d = world
	var camera := Camera3D.new()
	viewport.add_child(camera)
	var is_picture: bool = not (described.shaders or layers & DATA_LAYER)
	camera.environment = _environment(is_picture)
	if is_picture and described.is_screen:
		viewport.msaa_3d = get_viewport().msaa_3d
		_share_canvases(viewport)
	_updates.append(_follow.bind(camera, described, layers))
	return viewport


## Shows a viewport the 2D world, and the canvas layers that the effects cover.
func _share_canvases(viewport: SubViewport) -> void:
	var main := get_viewport()
	viewport.world_2d = main.find_world_2d()
	viewport.canvas_item_default_texture_filter = main.canvas_item_default_texture_filter
	viewport.canvas_item_default_texture_repeat = main.canvas_item_default_texture_repeat
	var layers: Array[WeakRef] = []
	for layer: CanvasLayer in _scene_nodes("CanvasLayer"):
		var is_effect := layer.has_meta(&"matsmith")
		if layer.layer < first_layer or (layer.layer == first_layer and not is_effect):
			var id := viewport.get_viewport_rid()
			RenderingServer.viewport_attach_canvas(id, layer.get_canvas())
			RenderingServer.viewport_set_canvas_stacking(id, layer.get_canvas(), layer.layer, 1)
			layers.append(weakref(layer))
	_updates.append(_place_canvases.bind(viewport, layers))


func _place_canvases(viewport: SubViewport, layers: Array[WeakRef]) -> void:
	var main := get_viewport()
	viewport.global_canvas_transform = main.get_stretch_transform() * main.global_canvas_transform
	viewport.canvas_transform = main.canvas_transform
	for reference in layers:
		var layer: CanvasLayer = reference.get_ref()
		if layer:
			RenderingServer.viewport_set_canvas_transform(
				viewport.get_viewport_rid(), layer.get_canvas(), layer.get_final_transform()
			)


## One that leaves colours linear. A picture keeps the scene's sky and ambient light.
func _environment(is_picture: bool) -> Environment:
	var main := get_viewport().get_camera_3d()
	var scenes := get_viewport().find_world_3d().environment
	if main and main.environment:
		scenes = main.environment
	var environment: Environment = scenes.duplicate() if is_picture and scenes else Environment.new()
	if not is_picture:
		environment.background_mode = Environment.BG_COLOR
	environment.tonemap_mode = Environment.TONE_MAPPER_LINEAR
	environment.tonemap_exposure = 1.0
	environment.glow_enabled = false
	environment.adjustment_enabled = false
	return environment


func _follow(camera: Camera3D, described: Dictionary, layers: int) -> void:
	var main := get_viewport().get_camera_3d()
	camera.current = main != null
	if not main:
		return
	var eye := main.get_camera_transform()
	if described.is_mirror:
		eye = _reflected(eye)
		# A mirrored camera would turn faces inside out, so the picture is mirrored back afterwards.
		eye.basis.x = -eye.basis.x
	camera.transform = eye
	for key: String in ["projection", "keep_aspect", "fov", "size", "frustum_offset", "near", "far"]:
		camera.set(key, main.get(key))
	if described.is_mirror:
		camera.frustum_offset.x = -camera.frustum_offset.x
		layers |= MIRROR_LAYER
	var is_chosen: bool = described.objects and not described.shaders
	camera.cull_mask = layers | (0 if is_chosen else (main.cull_mask & USER_LAYERS) | 1)


func _reflected(eye: Transform3D) -> Transform3D:
	var flip := Basis.from_scale(Vector3(1, -1, 1))
	return Transform3D(flip, Vector3(0, 2.0 * global_position.y, 0)) * eye


func _quad(with: Material, layers: int) -> MeshInstance3D:
	var quad := MeshInstance3D.new()
	quad.mesh = QuadMesh.new()
	quad.material_override = with
	quad.layers = layers
	quad.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	quad.extra_cull_margin = NO_CULLING
	return quad


func _scene_nodes(type: String) -> Array[Node]:
	var is_in_scene := func(node: Node) -> bool: return node.get_viewport() == get_viewport()
	return get_viewport().find_children("*", type, true, false).filter(is_in_scene)


## Whether a node, or one above it, has this name or is in a group of that name.
func _is_called(node: Node, wanted: String) -> bool:
	while node and node.name != wanted and not node.is_in_group(wanted):
		node = node.get_parent()
	return node != null


## Puts the named objects, and every light, on a layer of their own.
func _layer_for(names: Array) -> int:
	var known: Array = Engine.get_meta(&"matsmith_layers", [])
	if names not in known:
		known.append(names)
	Engine.set_meta(&"matsmith_layers", known)
	var layer := 1 << (20 + known.find(names) % OBJECT_LAYERS)
	for node: VisualInstance3D in _scene_nodes("VisualInstance3D"):
		var is_named := func(part: String) -> bool: return _is_called(node, part.get_slice("/", 0))
		if node is not GeometryInstance3D or names.any(is_named):
			node.layers |= layer
	return layer


func _draws(described: Dictionary, source: MeshInstance3D, surface: int) -> bool:
	var active := source.get_active_material(surface)
	if not described.objects:
		return described.kind != "uv" or active == material
	var imported := source.mesh.surface_get_material(surface)
	for part: String in described.objects:
		var is_slot := not part.contains("/")
		is_slot = is_slot or (imported and imported.resource_name == part.get_slice("/", 1))
		if is_slot and _is_called(source, part.get_slice("/", 0)):
			return true
	return false


## Adds a copy of each mesh that a pass draws in its own colour.
func _add_copies(parent: Node, described: Dictionary, with: ShaderMaterial) -> void:
	var unseen := StandardMaterial3D.new()
	unseen.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA_SCISSOR
	unseen.albedo_color.a = 0.0
	for source: MeshInstance3D in _scene_nodes("MeshInstance3D"):
		var surfaces := range(source.get_surface_override_material_count())
		var drawn := surfaces.filter(func(at: int) -> bool: return _draws(described, source, at))
		if not drawn:
			continue
		var copy := MeshInstance3D.new()
		copy.mesh = source.mesh
		copy.skin = source.skin
		if source.has_node(source.skeleton) and source.get_node(source.skeleton) is Skeleton3D:
			copy.skeleton = source.get_node(source.skeleton).get_path()
		for surface: int in surfaces:
			copy.set_surface_override_material(surface, with if surface in drawn else unseen)
		parent.add_child(copy)
		_updates.append(_pose.bind(copy, weakref(source)))
		if described.kind == "uv":
			copy.extra_cull_margin = NO_CULLING
			copy.lod_bias = 128.0
			if not described.objects:
				return


func _pose(copy: MeshInstance3D, original: WeakRef) -> void:
	var source: MeshInstance3D = original.get_ref()
	copy.visible = source != null and source.is_visible_in_tree()
	if copy.visible:
		copy.transform = source.global_transform
		for shape in source.get_blend_shape_count():
			copy.set_blend_shape_value(shape, source.get_blend_shape_value(shape))


func _add_effect(described: Dictionary, position_in_order: int) -> void:
	var with := _material_of(described.shader) if described.shader else material
	if described.is_in_3d:
		with.render_priority = Material.RENDER_PRIORITY_MIN
		var quad := _quad(with, 1)
		quad.top_level = true
		_adopt(quad)
		return
	# Each layer gets a new copy of the screen.
	var layer := CanvasLayer.new()
	layer.layer = first_layer + position_in_order
	_fill(layer, Rect2(), with).set_anchors_preset(Control.PRESET_FULL_RECT)
	_adopt(layer)
	_updates.append(func() -> void: layer.visible = is_visible_in_tree())
