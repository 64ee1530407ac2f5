"""Writes the files of surfaces/: materials for the tests of shaders, images and commands, and Cycles' pictures."""

import math
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import bpy
import generate
import mathutils
import numpy as np
import surface_cases as cases
from describe import Input, Node, node
from generate import MaterialBuilder, save_blend
from numpy.typing import NDArray

FOLDER = Path(__file__).resolve().parent / "surfaces"
# Towards the sun, with Z up. The Rust tests have the same lighting.
SUN = (-0.5, -0.7, 0.5)
WORLD = 0.25
# What Matsmith's background shows of that world. Khronos PBR Neutral takes 0.04 off it.
BACKDROP = 0.21


def material(name: str, inputs: Mapping[str, Input]) -> Any:
    builder = MaterialBuilder(name, node("Emission"))
    builder.tree.nodes.clear()
    builder.make(node("OutputMaterial", inputs))
    return builder.material


def set_up(side: int, world: float) -> Any:
    """Returns a unit sphere that fills an orthographic picture."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    bpy.ops.object.camera_add(location=(0, -5, 0), rotation=(math.pi / 2, 0, 0))
    scene.camera = bpy.context.object
    scene.camera.data.type = "ORTHO"
    scene.camera.data.ortho_scale = 2
    bpy.ops.object.light_add(type="SUN", rotation=mathutils.Vector(SUN).to_track_quat("Z", "Y").to_euler())
    bpy.context.object.data.energy = math.pi
    bpy.context.object.data.angle = 0
    scene.world = bpy.data.worlds.new("Even")
    scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = (world, world, world, 1)
    scene.render.engine = "CYCLES"
    scene.render.resolution_x = scene.render.resolution_y = side
    scene.render.film_transparent = True
    scene.render.image_settings.file_format = "OPEN_EXR"
    scene.cycles.samples = 512 if world else 4
    scene.cycles.use_denoising = scene.cycles.use_adaptive_sampling = False
    scene.cycles.filter_width = 0.01
    bpy.ops.mesh.primitive_uv_sphere_add(segments=128, ring_count=64)
    bpy.ops.object.shade_smooth()
    return bpy.context.object


def render(sphere: Any, shown: Any) -> NDArray[np.float32]:
    """Premultiplied pixels, from the top left."""
    sphere.data.materials.append(shown)
    pixels = generate.render()
    sphere.data.materials.clear()
    return pixels


def save_picture(pixels: NDArray[np.float32], name: str) -> None:
    image = bpy.data.images.new(name, pixels.shape[1], pixels.shape[0], alpha=True, float_buffer=True)
    image.pixels = pixels[::-1].ravel().tolist()
    bpy.context.scene.render.image_settings.color_depth = "16"
    image.save_render(str(FOLDER / f"{name}.exr"))


def write_shaders() -> None:
    """The pictures stand one above another, in order of name."""
    sphere = set_up(24, WORLD)
    drawn = [material(name, inputs) for name, inputs in sorted(cases.DRAWN.items())]
    bpy.data.materials["true_displacement"].displacement_method = "BOTH"
    save_picture(np.concatenate([render(sphere, each) for each in drawn]), "drawn")
    save_blend(set(drawn), FOLDER / "drawn.blend")
    listed = {name: material(name, inputs) for name, inputs in cases.LISTED.items()}
    listed["glass"].use_backface_culling = True
    listed["glass"].node_tree.nodes.new("ShaderNodeBsdfDiffuse")
    listed["everything"].displacement_method = "BOTH"
    pillar = bpy.data.meshes.new("Pillar")
    pillar.from_pydata([(1, 2, 0), (2, 5, 0), (2, 5, 8)], [], [(0, 1, 2)])
    pillar.materials.append(listed["pillar"])
    save_blend({bpy.data.objects.new("Pillar", pillar), *listed.values()}, FOLDER / "listed.blend")


def write_see_through() -> None:
    """The pictures stand one above another, in order of name."""
    set_up(24, WORLD).hide_render = True
    bpy.ops.mesh.primitive_plane_add(size=3, location=(0, 1, 0), rotation=(math.pi / 2, 0, 0))
    backdrop = material("Backdrop", cases.surface(cases.emission((1, 1, 1, 1), BACKDROP)))
    bpy.context.object.data.materials.append(backdrop)
    bpy.ops.mesh.primitive_plane_add(rotation=(math.pi / 2, 0, 0))
    bpy.ops.object.transform_apply()
    drawn = [material(name, inputs) for name, inputs in sorted(cases.SEE_THROUGH.items())]
    save_picture(np.concatenate([render(bpy.context.object, each) for each in drawn]), "see_through")
    save_blend(set(drawn), FOLDER / "see_through.blend")


def write_bumped() -> None:
    """The pictures stand one above another, in order of name."""
    sphere = set_up(24, WORLD)
    drawn = [material(name, inputs) for name, inputs in sorted(cases.BUMPED.items())]
    for each in drawn:
        each.displacement_method = each.name.split("_")[-1]
    save_picture(np.concatenate([render(sphere, each) for each in drawn]), "bumped")
    save_blend(set(drawn), FOLDER / "bumped.blend")


def write_marbles() -> None:
    sphere = set_up(128, 0)
    # It has the sphere's texture space, in a far smaller file.
    bpy.ops.mesh.primitive_cube_add()
    cube = bpy.context.object
    cube.hide_render = True
    for name, inputs in cases.MARBLES.items():
        cube.data.materials.append(material(name, inputs))
        save_picture(render(sphere, cube.data.materials[-1]), name)
    save_blend({cube}, FOLDER / "marble.blend")


def write_outdoors() -> None:
    sphere = set_up(64, WORLD)
    drawn = [material(name, inputs) for name, inputs in cases.OUTDOORS.items()]
    for each in drawn:
        each.displacement_method = "DISPLACEMENT"
        save_picture(render(sphere, each), each.name)
    save_blend(set(drawn), FOLDER / "outdoors.blend")


def showing(make_image: Callable[[], Any]) -> Node:
    return node("TexImage", {}, lambda texture: setattr(texture, "image", make_image()))


def linked(path: str, color_space: str = "sRGB") -> Any:
    image = bpy.data.images.new(path.replace("\\", "/").rsplit("/", 1)[-1], 1, 1)
    image.source = "FILE"
    image.filepath = path
    image.colorspace_settings.name = color_space
    return image


def packed(name: str, color_space: str = "sRGB") -> Any:
    """A PNG of the bytes 51, 102 and 204."""
    image = bpy.data.images.new(name, 2, 2)
    image.pixels = [0.2, 0.4, 0.8, 1.0] * 4
    image.pack()
    image.colorspace_settings.name = color_space
    return image


def generated() -> Any:
    image = bpy.data.images.new("Untitled", 64, 64)
    image.generated_color = (0.8, 0.4, 0.2, 1)
    return image


def write_images() -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    images: dict[str, Callable[[], Any]] = {
        "packed": lambda: packed("../sky:1.jpg"),
        "packed_data": lambda: packed("same bytes", "Non-Color"),
        "relative": lambda: linked("//maps\\wood.png"),
        "elsewhere": lambda: linked("D:\\Art\\old\\Stone.PNG", "Non-Color"),
        "wide_gamut": lambda: linked("//maps/wood.png", "Display P3"),
        "missing": lambda: linked("//maps/lost.png"),
        "generated": generated,
    }
    materials = {material(name, cases.surface(showing(make))) for name, make in images.items()}
    save_blend(materials, FOLDER / "images.blend")


def write_rocks(name: str, granite: tuple[float, ...], moss: tuple[float, ...]) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    tint = node("RGB", {}, lambda rgb: setattr(rgb.outputs[0], "default_value", granite), label="Tint")
    materials = {
        material("Granite", cases.surface(cases.emission(tint))),
        material("Moss/wet", cases.surface(cases.emission(moss), Volume=node("VolumeScatter"))),
    }
    save_blend(materials, FOLDER / f"{name}.blend")


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    write_shaders()
    write_see_through()
    write_bumped()
    write_marbles()
    write_outdoors()
    write_images()
    write_rocks("rocks", (1, 0, 0, 1), (0, 1, 0, 1))
    write_rocks("rocks_repainted", (0, 0, 1, 1), (1, 1, 0, 1))
