"""Image Texture and Environment Texture."""

from itertools import product
from typing import Any

import bpy
import numpy as np
from describe import COORDINATES, UV, WAVE_A, Case, Input, Node, node, vector_math

# A GPU has only so many samplers.
PER_MATERIAL = 16
WIDTH, HEIGHT = 8, 6
AROUND = vector_math("MULTIPLY_ADD", UV, (1.7, 1.9, 1), (-0.31, -0.43, 0))
IN_BOX = vector_math("MULTIPLY_ADD", WAVE_A, (0.6, 0.6, 0.6), (0.5, 0.5, 0.5))


def packed_image(name: str) -> Any:
    """`Data` is noise with alpha. `Color` is gentle. `Harsh` shows that Cycles filters before it decodes sRGB."""
    if name not in bpy.data.images:
        image = bpy.data.images.new(name, WIDTH, HEIGHT, alpha=name != "Color", is_data=name == "Data")
        texels = np.random.default_rng(1).random((HEIGHT, WIDTH, 4))
        if name == "Color":
            texels = texels * (0.2, 0.2, 0.2, 0) + (0.7, 0.4, 0.2, 1)
        elif name == "Harsh":
            texels = np.maximum(texels.round(), (0, 0, 0, 1))
        elif name == "Cutout":
            texels[..., 3] = texels[..., 3].round()
        image.pixels = texels.ravel().tolist()
        image.pack()
    return bpy.data.images[name]


def texture(vector: Input | None, image: str = "Data", kind: str = "TexImage", **properties: Any) -> Node:
    def assign(made: Any) -> None:
        made.image = packed_image(image)

    return node(kind, {"Vector": vector} if vector else {}, assign, **properties)


def box(blend: float, **properties: Any) -> Node:
    return texture(COORDINATES["Object"], projection="BOX", projection_blend=blend, **properties)


CUTOUT = texture(UV, "Cutout", interpolation="Closest")
TILED = node("Mapping", {"Vector": UV, "Location": (0.2, 0.3, 0), "Scale": (2, -1.5, 1)})

CASES = [
    *(
        Case(f"Image {interpolation} {extension}", texture(AROUND, interpolation=interpolation, extension=extension))
        for interpolation, extension in product(["Linear", "Closest", "Cubic"], ["REPEAT", "EXTEND", "CLIP", "MIRROR"])
    ),
    Case("Image Smart", texture(AROUND, interpolation="Smart")),
    Case("Image Alpha", texture(AROUND)["Alpha"]),
    Case("Image Alpha CLIP", texture(AROUND, extension="CLIP")["Alpha"]),
    Case("Image in sRGB, with no vector", texture(None, "Color")),
    Case("Image in sRGB, between texels", texture(UV, "Harsh")),
    Case("Image with its Alpha linked", vector_math("ADD", CUTOUT, CUTOUT["Alpha"])),
    Case("Image, tiled by a Mapping", texture(TILED)),
    *(
        Case(f"Image {projection} {kind}", texture(IN_BOX, projection=projection, interpolation=kind))
        for projection, kind in product(["SPHERE", "TUBE"], ["Linear", "Cubic"])
    ),
    *(Case(f"Image BOX, blend={blend}", box(blend)) for blend in [0, 0.2, 0.6, 1]),
    Case("Image BOX in sRGB, between texels", box(0, image="Harsh")),
    Case("Image BOX Closest CLIP", box(0.3, interpolation="Closest", extension="CLIP")),
    Case("Image BOX Cubic Alpha", box(0.3, interpolation="Cubic")["Alpha"]),
    Case("Image with no image", node("TexImage"), constant=True),
    *(
        Case(
            f"Environment {projection} {kind}",
            texture(WAVE_A, kind="TexEnvironment", projection=projection, interpolation=kind),
        )
        for projection, kind in product(["EQUIRECTANGULAR", "MIRROR_BALL"], ["Linear", "Closest", "Cubic"])
    ),
    Case("Environment with no vector", texture(None, kind="TexEnvironment")),
    Case("Environment with no image", node("TexEnvironment"), constant=True),
    Case("Bump of a box projection", node("Bump", {"Height": box(0.2, image="Color"), "Distance": 0.1})),
    Case("Bump of an image", node("Bump", {"Height": texture(UV, interpolation="Cubic"), "Distance": 0.1})),
]
