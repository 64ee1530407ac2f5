# Draws a job that has several objects, a sprite or an effect, as a user of the export would.
extends RefCounted

const STEPS_PER_SECOND := 30.0


static func draw(tree: SceneTree, job: Dictionary) -> PackedByteArray:
	var viewport: SubViewport = tree.viewport
	viewport.size = Vector2i(job.side, job.side)
	tree.aim(job.camera)
	tree.sun.visible = false
	tree.subject.mesh = null
	var plain: Environment = tree.camera.environment
	var environment: Environment = plain.duplicate()
	tree.camera.environment = environment
	environment.background_color = color(job.background + [1.0])
	environment.fog_enabled = job.get("fog") != null
	for key: String in job.fog if environment.fog_enabled else {}:
		environment.set(key, job.fog[key])
	var lights: Array[Node] = tree.add_lights(job)
	var material: ShaderMaterial = load("res://%s.tres" % job.export).duplicate()
	tree.set_parameter(material, "scene_light_direction", tree.vector(job.lights[0][0]))
	var stage := Node3D.new()
	for described: Dictionary in job.objects:
		var made := object(tree, described, material)
		made.visible = described.name not in job.get("hidden", [])
		if job.has("morph_weights"):
			add_blend_shapes(made, job.morph_weights)
		stage.add_child(as_grid_map(made) if described.name in job.get("grid_maps", []) else made)
	if job.domain == "sprite":
		stage.add_child(sprite(job, material))
	var passes: Node3D
	if ResourceLoader.exists("res://%s.tscn" % job.export):
		passes = load("res://%s.tscn" % job.export).instantiate()
		passes.material = material
		passes.position.y = job.ground_height
		stage.add_child(passes)
	viewport.add_child(stage)

	var last := floori(job.time * STEPS_PER_SECOND)
	var feeds_back := func(described: Dictionary) -> bool: return described.has_feedback
	var has_feedback: bool = passes and passes.PASSES.any(feeds_back)
	for step in range(0 if has_feedback else last, last + 1):
		if passes:
			passes.time = step / STEPS_PER_SECOND
		# The signal comes before the nodes' own processing.
		await tree.process_frame
		await tree.process_frame
		RenderingServer.force_draw(false, job.time - tree.clock)
		tree.clock = job.time
	var picture := viewport.get_texture().get_image()
	picture.convert(Image.FORMAT_RGBA8)
	picture.flip_y()
	stage.free()
	for light in lights:
		light.free()
	tree.camera.environment = plain
	return picture.get_data()


static func color(linear: Array) -> Color:
	return Color(linear[0], linear[1], linear[2], linear[3]).linear_to_srgb()


static func object(tree: SceneTree, described: Dictionary, material: Material) -> MeshInstance3D:
	var made := MeshInstance3D.new()
	made.name = described.name
	made.mesh = tree.mesh_of(described.mesh)
	var axes: Array[Vector3] = []
	for start in [0, 4, 8, 12]:
		axes.append(tree.vector(described.placement.slice(start)))
	made.transform = Transform3D(axes[0], axes[1], axes[2], axes[3])
	made.material_override = material
	if described.export:
		made.material_override = load("res://%s.tres" % described.export)
	return made


## Shapes that move nothing.
static func add_blend_shapes(made: MeshInstance3D, weights: Array) -> void:
	var arrays := []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = made.mesh.get_faces()
	var mesh := ArrayMesh.new()
	mesh.blend_shape_mode = Mesh.BLEND_SHAPE_MODE_NORMALIZED
	var shapes: Array[Array] = []
	for shape in weights.size():
		mesh.add_blend_shape(str(shape))
		shapes.append(arrays)
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays, shapes)
	made.mesh = mesh
	for shape in weights.size():
		made.set_blend_shape_value(shape, weights[shape])


## Frees the mesh, and gives a map whose one cell looks the same. That cell is not the first.
static func as_grid_map(made: MeshInstance3D) -> GridMap:
	var mesh: Mesh = made.mesh.duplicate()
	mesh.surface_set_material(0, made.material_override)
	var map := GridMap.new()
	var cell := Vector3i(1, 2, 3)
	map.position = made.position - map.map_to_local(cell)
	map.mesh_library = MeshLibrary.new()
	map.mesh_library.create_item(0)
	map.mesh_library.set_item_mesh(0, mesh)
	map.mesh_library.set_item_mesh_transform(0, Transform3D(made.basis))
	map.set_cell_item(cell, 0)
	made.free()
	return map


static func sprite(job: Dictionary, material: Material) -> Sprite2D:
	var made := Sprite2D.new()
	made.material = material
	made.centered = false
	made.texture = PlaceholderTexture2D.new()
	var folder: String = "res://" + job.export.get_base_dir()
	for file in DirAccess.get_files_at(folder):
		if file.ends_with(".png"):
			made.texture = load(folder.path_join(file))
	if job.has("sprite"):
		var region: Array = job.sprite.region
		made.texture = load("res://" + job.sprite.image)
		made.region_enabled = true
		made.region_rect = Rect2(region[0], region[1], region[2], region[3])
		made.modulate = color(job.sprite.tint)
	made.scale = Vector2(job.side, job.side) / made.get_rect().size
	return made
