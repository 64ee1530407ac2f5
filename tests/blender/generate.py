"""Writes the .blend file and Cycles' values for each file of cases/, or for those that are named. See README.md."""

import importlib
import json
import sys
import tempfile
from pathlib import Path
from typing import Any

import bpy
import numpy as np
import stage
import zstandard
from describe import COORDINATES, Case, Node, Output, Wire, channels, math, node, vector_math
from numpy.typing import NDArray

# A material's cases take turns pixel by pixel, in a block of this side that repeats across the picture.
BLOCK = 8
# The samples of a case along each side of the picture.
TILE = 12
SIDE = BLOCK * TILE


def case_number() -> Node:
    """Which case a pixel shows, counting along the block's rows from the top."""
    pixel = vector_math("FLOOR", vector_math("MULTIPLY_ADD", COORDINATES["Window"], (SIDE, -SIDE, 0), (0, SIDE, 0)))
    column, row, _ = channels(vector_math("MODULO", pixel, (BLOCK, BLOCK, 1)))
    return math("MULTIPLY_ADD", row, BLOCK, column)


def socket(sockets: Any, identifier: str) -> Any:
    by_identifier = {each.identifier: each for each in sockets}
    if identifier not in by_identifier:
        raise SystemExit(f"no socket `{identifier}` among {list(by_identifier)}")
    return by_identifier[identifier]


class MaterialBuilder:
    def __init__(self, name: str, surface: Node) -> None:
        self.material = bpy.data.materials.new(name)
        self.material.cycles.emission_sampling = "NONE"
        if self.material.node_tree is None:
            self.material.use_nodes = True
        self.tree = self.material.node_tree
        self.tree.nodes.clear()
        self.made: dict[Node, Any] = {}
        self.make(node("OutputMaterial", {"Surface": surface}))

    def output(self, wire: Wire) -> Any:
        if isinstance(wire, Output):
            return socket(self.make(wire.node).outputs, wire.identifier)
        return next(each for each in self.make(wire).outputs if each.enabled)

    def make(self, described: Node) -> Any:
        if described in self.made:
            return self.made[described]
        made = self.made[described] = self.tree.nodes.new(described.kind)
        made.location = (200 * (len(self.made) % 20), -300 * (len(self.made) // 20))
        for name, value in described.properties.items():
            setattr(made, name, value)
        if described.prepare:
            described.prepare(made)
        for identifier, value in described.inputs.items():
            if isinstance(value, Wire):
                self.tree.links.new(self.output(value), socket(made.inputs, identifier))
            else:
                socket(made.inputs, identifier).default_value = value
        return made


def as_sum(cases: list[Case]) -> Node:
    """The surface that is saved: one Emission, so that it imports as `unlit`."""
    number = case_number()
    total = vector_math("MULTIPLY", cases[0].value, math("COMPARE", number, 0, 0.5))
    for index, case in enumerate(cases[1:], 1):
        total = vector_math("MULTIPLY_ADD", case.value, math("COMPARE", number, index, 0.5), total)
    return node("Emission", {"Color": total})


def as_branches(cases: list[Case]) -> Node:
    """The same surface for Cycles, whose stack has no room for all the cases at once."""
    number = case_number()
    surface = node("Emission", {"Color": cases[0].value})
    for index, case in enumerate(cases[1:], 1):
        own = node("Emission", {"Color": case.value})
        surface = node("MixShader", {"Fac": math("COMPARE", number, index, 0.5), "Shader": surface, "Shader_001": own})
    return surface


def render() -> NDArray[np.float32]:
    """The scene's pixels, from the top left."""
    with tempfile.TemporaryDirectory() as folder:
        bpy.context.scene.render.filepath = str(Path(folder) / "render.exr")
        bpy.ops.render.render(write_still=True)
        image = bpy.data.images.load(bpy.context.scene.render.filepath)
        pixels = np.array(image.pixels, np.float32).reshape(image.size[1], image.size[0], 4)[::-1]
    bpy.data.images.remove(image)
    return pixels


def render_tiles(patch: Any, cases: list[Case]) -> list[NDArray[np.float32]]:
    """Each case's pixels, from the top left."""
    material = MaterialBuilder("Reference", as_branches(cases)).material
    patch.data.materials.append(material)
    pixels = render()
    patch.data.materials.clear()
    bpy.data.materials.remove(material)
    return [pixels[index // BLOCK :: BLOCK, index % BLOCK :: BLOCK] for index in range(len(cases))]


def save_tiles(tiles: list[NDArray[np.float32]], path: Path) -> None:
    """One above another, as half floats."""
    pixels = np.concatenate(tiles)
    image = bpy.data.images.new("Tiles", pixels.shape[1], pixels.shape[0], float_buffer=True)
    image.pixels = pixels[::-1].clip(-65504, 65504).ravel().tolist()
    settings = bpy.context.scene.render.image_settings
    settings.color_mode = "RGB"
    settings.color_depth = "16"
    image.save_render(str(path))


def save_blend(data: set[Any], path: Path) -> None:
    """Compressed harder than Blender does it."""
    bpy.data.libraries.write(str(path), data, fake_user=True, compress=False)
    path.write_bytes(zstandard.compress(path.read_bytes(), 19))


def generate(name: str) -> None:
    module = importlib.import_module(f"cases.{name}")
    version = getattr(module, "BLENDER", (5, 0))
    if bpy.app.version[:2] != version:
        print(f"{name} is skipped: it needs bpy {version[0]}.{version[1]}")
        return
    size = min(getattr(module, "PER_MATERIAL", BLOCK * BLOCK), BLOCK * BLOCK)
    batches = [module.CASES[start : start + size] for start in range(0, len(module.CASES), size)]
    patch = stage.set_up(SIDE, getattr(module, "FROM_BEHIND", False))
    tiles = [tile for batch in batches for tile in render_tiles(patch, batch)]
    listed = []
    for number, batch in enumerate(batches):
        material = MaterialBuilder(f"{name}_{number:02}", as_sum(batch)).material
        patch.data.materials.append(material)
        listed += [{"material": material.name, "name": case.name, "constant": case.constant} for case in batch]
    stem = stage.FOLDER / "cycles" / name
    save_blend(
        {patch} if getattr(module, "KEEP_MESH", False) else set(patch.data.materials), stem.with_suffix(".blend")
    )
    stem.with_suffix(".json").write_text("[\n" + ",\n".join(json.dumps(entry) for entry in listed) + "\n]\n")
    save_tiles(tiles, stem.with_suffix(".exr"))


if __name__ == "__main__":
    (stage.FOLDER / "cycles").mkdir(exist_ok=True)
    if not sys.argv[1:]:
        stage.export_patch()
    for name in sys.argv[1:] or sorted(path.stem for path in (stage.FOLDER / "cases").glob("[!_]*.py")):
        generate(name)
