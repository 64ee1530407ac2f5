"""The mesh, the camera and Cycles' settings, which match scene.toml."""

import math
import tomllib
from pathlib import Path
from typing import Any

import bpy
from mathutils import Euler, Matrix, Vector

FOLDER = Path(__file__).parent
SCENE = tomllib.loads((FOLDER / "scene.toml").read_text())
# From Matsmith's axes to Blender's.
Z_UP = Matrix(((1, 0, 0, 0), (0, 0, -1, 0), (0, 1, 0, 0), (0, 0, 0, 1)))
HALF_ANGLE = math.radians(17.5)
# Quads along each side of the mesh.
DIVISIONS = 20


def focus_to_world() -> Any:
    """The camera's axes, at the point that it looks at."""
    camera = SCENE["camera"]
    turn = Euler((-math.radians(camera["pitch"]), math.radians(camera["yaw"]), 0), "ZXY")
    return Z_UP @ Matrix.LocRotScale(camera["at"], turn, None)


def object_to_world() -> Any:
    patch = SCENE["objects"]["patch"]
    turn = Euler([math.radians(degrees) for degrees in patch["rotation"]], "ZXY")
    return Z_UP @ Matrix.LocRotScale(patch["position"], turn, patch["scale"]) @ Z_UP.inverted()


def add_patch() -> Any:
    """A hilly sheet that fills the picture, with two UV maps and a colour attribute. It is left at the origin."""
    side = DIVISIONS + 1
    grid = [(2 * column / DIVISIONS - 1, 2 * row / DIVISIONS - 1) for row in range(side) for column in range(side)]
    to_object = object_to_world().inverted() @ focus_to_world()
    points = [
        to_object @ Vector((1.2 * x, 1.2 * y, 0.45 * math.sin(3.3 * x + 0.4) * math.cos(2.9 * y))) for x, y in grid
    ]
    corners = [row * side + column for row in range(DIVISIONS) for column in range(DIVISIONS)]
    faces = [face for at in corners for face in ((at, at + 1, at + side + 1), (at, at + side + 1, at + side))]
    mesh = bpy.data.meshes.new("Patch")
    mesh.from_pydata(points, [], faces)
    mesh.shade_smooth()
    at_corners = [grid[loop.vertex_index] for loop in mesh.loops]
    first = [value for x, y in at_corners for value in (0.5 + 0.65 * x + 0.03 * y, 0.5 + 0.65 * y - 0.02 * x)]
    second = [value for x, y in at_corners for value in (0.4 - 0.3 * y, 0.6 + 0.35 * x)]
    mesh.uv_layers.new(name="UVMap").uv.foreach_set("vector", first)
    mesh.uv_layers.new(name="Second").uv.foreach_set("vector", second)
    colors = [value for x, y in grid for value in (0.5 + 0.5 * x, y * y, 0.5 - 0.4 * x * y, 0.6 + 0.4 * y)]
    mesh.color_attributes.new("Paint", "FLOAT_COLOR", "POINT").data.foreach_set("color", colors)
    mesh.color_attributes.active_color_name = mesh.color_attributes.default_color_name = "Paint"
    patch = bpy.data.objects.new("Patch", mesh)
    bpy.context.scene.collection.objects.link(patch)
    return patch


def export_patch() -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    add_patch()
    bpy.ops.export_scene.gltf(filepath=str(FOLDER / "patch.glb"), export_vertex_color="ACTIVE")


def set_up(side: int, from_behind: bool = False) -> Any:
    """Starts a file in which Cycles takes one sample at the middle of each pixel, and returns the patch."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    scene.camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    scene.collection.objects.link(scene.camera)
    scene.camera.data.angle = 2 * HALF_ANGLE
    # Cycles measures a ray from here, and a shader from the camera.
    scene.camera.data.clip_start = 1e-5
    turn = Matrix.Rotation(math.pi if from_behind else 0, 4, "Y")
    scene.camera.matrix_world = focus_to_world() @ turn @ Matrix.Translation((0, 0, 1 / math.tan(HALF_ANGLE)))
    scene.render.engine = "CYCLES"
    scene.render.resolution_x = scene.render.resolution_y = side
    scene.render.image_settings.file_format = "OPEN_EXR"
    scene.cycles.samples = 1
    scene.cycles.filter_width = 0.01
    scene.cycles.use_denoising = False
    patch = add_patch()
    patch.matrix_world = object_to_world()
    return patch
