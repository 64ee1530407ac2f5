"""The materials that surfaces.py saves, by name. Each is what its Material Output reads."""

from typing import Any

import bpy
from describe import COORDINATES, Input, Node, channels, math, node
from trees import Group

RED, BLUE, GOLD = (0.6, 0.05, 0.04, 1.0), (0.05, 0.2, 0.7, 1.0), (0.9, 0.6, 0.2, 1.0)
X, _, Z = channels(COORDINATES["Object"])
# From -0.25 to 1.25 up the sphere, so that a factor must be clamped.
RISING = math("MULTIPLY_ADD", Z, 0.75, 0.5)
RIGHT_SIDE = math("GREATER_THAN", X, 0.1)
RIPPLES = math("SINE", math("MULTIPLY_ADD", X, 5.0, math("MULTIPLY", Z, 3.0)))


def principled(**inputs: Input) -> Node:
    return node("BsdfPrincipled", {name.replace("_", " "): value for name, value in inputs.items()})


def mix(factor: Input, first: Node, second: Node) -> Node:
    return node("MixShader", {"Fac": factor, "Shader": first, "Shader_001": second})


def add(first: Node, second: Node) -> Node:
    return node("AddShader", {"Shader": first, "Shader_001": second})


def diffuse(color: Input) -> Node:
    return node("BsdfDiffuse", {"Color": color})


def glossy(color: Input, roughness: float) -> Node:
    return node("BsdfAnisotropic", {"Color": color, "Roughness": roughness})


def emission(color: Input, strength: Input = 1.0) -> Node:
    return node("Emission", {"Color": color, "Strength": strength})


def surface(shader: Input, **others: Input) -> dict[str, Input]:
    return {"Surface": shader, **others}


def varnish(group_node: Any) -> None:
    """Makes the node a group that mixes a glossy BSDF over its shader input, which passes a reroute."""
    group = group_node.node_tree = bpy.data.node_groups.new("Varnish", "ShaderNodeTree")
    group.interface.new_socket("Base", in_out="INPUT", socket_type="NodeSocketShader")
    group.interface.new_socket("Shader", in_out="OUTPUT", socket_type="NodeSocketShader")
    kinds = ("NodeGroupInput", "NodeReroute", "ShaderNodeBsdfAnisotropic", "ShaderNodeMixShader", "NodeGroupOutput")
    start, reroute, gloss, mixed, end = (group.nodes.new(kind) for kind in kinds)
    mixed.inputs[0].default_value = 0.3
    group.links.new(start.outputs[0], reroute.inputs[0])
    group.links.new(reroute.outputs[0], mixed.inputs[1])
    group.links.new(gloss.outputs[0], mixed.inputs[2])
    group.links.new(mixed.outputs[0], end.inputs[0])


def fading(alpha_mode: str) -> Node:
    """A packed 8-bit image whose alpha rises from left to right."""

    def prepare(texture: Any) -> None:
        image = texture.image = bpy.data.images.new(alpha_mode, 8, 1, alpha=True)
        if alpha_mode == "PREMUL":
            image.pixels = [channel for x in range(8) for channel in (0.12, 0.06, 0.09, (x + 1) / 8)]
        else:
            image.pixels = [channel for x in range(8) for channel in (0.9, 0.6, 0.3, x / 7)]
        image.pack()
        image.alpha_mode = alpha_mode

    across = node("CombineXYZ", {"X": math("MULTIPLY_ADD", X, 0.5, 0.5)})
    return node("TexImage", {"Vector": across}, prepare, interpolation="Closest")


def bands(*values: Input) -> Input:
    """Each value in a band of its own, two pixels high, from the bottom of the sphere."""
    result = values[0]
    for index, value in enumerate(values[1:], 1):
        above = math("GREATER_THAN", Z, (index - len(values) / 2) / 6)
        result = node("Mix", {"Factor_Float": above, "A_Color": result, "B_Color": value}, data_type="RGBA")
    return result


SLANTED = node("Bump", {"Height": X, "Distance": 0.25})
CLEAR = node("BsdfTransparent")
STRAIGHT, PREMULTIPLIED, IGNORED = fading("STRAIGHT"), fading("PREMUL"), fading("NONE")

# `lit` or `unlit` can show these as Cycles does, but for the differences between their microfacet models.
DRAWN = {
    "plastic": surface(principled(Base_Color=RED, IOR=1.8, Specular_IOR_Level=0.8, Specular_Tint=(0.5, 1, 1, 1))),
    "coated": surface(principled(Base_Color=BLUE, Specular_IOR_Level=0.2, Coat_Weight=1.0, Coat_Roughness=0.4)),
    "conductor": surface(
        node("BsdfMetallic", {"IOR": (0.2, 0.5, 1.4), "Extinction": (3.4, 2.3, 1.8)}, fresnel_type="PHYSICAL_CONDUCTOR")
    ),
    "fresnel_gloss": surface(mix(node("Fresnel", {"IOR": 2.5}), diffuse(RED), glossy((1, 1, 1, 1), 0.45))),
    "varnished": surface(node("Group", {"Socket_0": mix(RISING, diffuse(RED), diffuse(BLUE))}, varnish)),
    "masked": surface(mix(RIGHT_SIDE, principled(Base_Color=GOLD, Metallic=1.0), diffuse(BLUE))),
    "glowing": surface(add(mix(RISING, diffuse(BLUE), emission(RED, 0.5)), emission(GOLD, 0.1))),
    "rough_diffuse": surface(node("BsdfDiffuse", {"Color": BLUE, "Roughness": 0.5})),
    "thin_coat": surface(principled(Base_Color=BLUE, Coat_Weight=1.0, Coat_Roughness=0.3, Coat_IOR=1.1)),
    "dense_coat": surface(principled(Base_Color=BLUE, Coat_Weight=1.0, Coat_Roughness=0.4, Coat_IOR=2.0)),
    "edge_tint": surface(node("BsdfMetallic", {"Base Color": GOLD, "Edge Tint": BLUE, "Roughness": 0.2})),
    "displaced": surface(diffuse(GOLD), Displacement=node("Displacement", {"Height": RIPPLES, "Scale": 0.05})),
    "steep": surface(
        node("BsdfDiffuse", {"Color": GOLD, "Normal": node("Bump", {"Height": RIPPLES, "Distance": 0.5})})
    ),
    "true_displacement": surface(
        node("BsdfDiffuse", {"Color": node("TexWave", {"Scale": 0.6}, bands_direction="Z"), "Normal": SLANTED}),
        Displacement=node("Displacement", {"Height": RIPPLES, "Midlevel": 2.5, "Scale": 0.08}),
    ),
    "ghost": surface(mix(RISING, CLEAR, mix(0.25, emission(BLUE), emission(GOLD, 2.0)))),
    "shadowless": surface(mix(node("LightPath")["Is Shadow Ray"], node("RGB"), CLEAR)),
    "alpha_modes": surface(
        emission(
            bands(
                *(fading("STRAIGHT"), fading("CHANNEL_PACKED"), STRAIGHT, STRAIGHT["Alpha"]),
                *(PREMULTIPLIED, PREMULTIPLIED["Alpha"], IGNORED, IGNORED["Alpha"]),
            )
        )
    ),
}

HOLOGRAM = add(CLEAR, emission(RED, 0.5))
GREEN_FILM = node("BsdfTransparent", {"Color": (0.2, 0.7, 0.4, 1)})
TINTED = node("BsdfTransparent", {"Color": (0.5, 0.5, 0.5, 1)})

# Drawn on a square, in front of a grey backdrop.
SEE_THROUGH = {
    "added_twice": surface(add(HOLOGRAM, emission(BLUE, 0.5))),
    "added_to_black": surface(add(mix(RISING, CLEAR, diffuse(GOLD)), node("Holdout", mute=True))),
    "added_to_grey": surface(add(TINTED, emission(RED))),
    "added_to_leaf": surface(add(mix(RIGHT_SIDE, CLEAR, diffuse(GOLD)), emission(BLUE, 0.3))),
    "both_faded": surface(add(mix(0.7, CLEAR, emission(BLUE)), mix(0.6, CLEAR, diffuse(RED)))),
    "faded_out": surface(mix(RISING, HOLOGRAM, CLEAR)),
    "mixed_with_diffuse": surface(mix(RISING, HOLOGRAM, diffuse(BLUE))),
    "mixed_with_faded": surface(mix(RISING, HOLOGRAM, mix(0.5, CLEAR, diffuse(BLUE)))),
    "tinted": surface(node("BsdfTransparent", {"Color": RED})),
    "tinted_and_added": surface(add(GREEN_FILM, emission(RED))),
    "tinted_and_mixed": surface(mix(RISING, GREEN_FILM, diffuse(GOLD))),
    "too_clear_until_mixed": surface(mix(0.75, add(HOLOGRAM, HOLOGRAM), emission(BLUE))),
}


def facing_group(group_node: Any) -> None:
    group = Group("Facing", {}, {"Facing": "Float"})
    group_node.node_tree = group.gives(group.add("LayerWeight").outputs["Facing"]).tree


def rippled(shader: Node, height: Input = RIPPLES) -> dict[str, Input]:
    return surface(shader, Displacement=node("Displacement", {"Height": height, "Midlevel": -1.0, "Scale": 0.06}))


UPWARD = math("MULTIPLY_ADD", channels(node("NewGeometry")["Normal"])[2], 0.5, 0.5)
WAVES = node("TexWave", {"Scale": 0.5}, bands_direction="Z")["Fac"]
GENERATED_X = channels(COORDINATES["Generated"])[0]
TILTED_MAP = node("NormalMap", {"Color": (0.75, 0.5, 0.9, 1), "Strength": 0.7})
SHEAR = node("CombineXYZ", {"X": math("MULTIPLY", X, -0.1), "Y": math("MULTIPLY", X, 0.5)})
SHEARED = node("VectorDisplacement", {"Vector": SHEAR, "Midlevel": 0.0, "Scale": 1.0}, space="OBJECT")

# These read the normal that their displacement tilts. A name ends in the material's displacement method.
BUMPED = {
    "coordinates_BOTH": rippled(emission(math("PINGPONG", math("MULTIPLY_ADD", GENERATED_X, 5.0, Z), 1.0))),
    "fresnel_BUMP": rippled(mix(node("Fresnel", {"IOR": 6.0}), emission(BLUE), emission(GOLD))),
    "group_DISPLACEMENT": rippled(emission(node("Group", prepare=facing_group))),
    # A normal map does not, but where vertices move, its strength blends from that normal.
    "mapped_BOTH": rippled(node("BsdfDiffuse", {"Normal": TILTED_MAP})),
    "mapped_BUMP": rippled(node("BsdfDiffuse", {"Normal": node("NormalMap", {"Color": (0.5, 0.5, 1, 1)})})),
    "reflection_BUMP": rippled(emission(math("MULTIPLY_ADD", channels(COORDINATES["Reflection"])[0], 0.4, 0.5))),
    "rim_BUMP": rippled(emission(node("LayerWeight")["Facing"])),
    # The displacement itself reads the mesh's normal, through the same nodes.
    "shared_BOTH": rippled(emission(math("MULTIPLY", UPWARD, WAVES)), math("MULTIPLY", UPWARD, WAVES)),
    "sheared_DISPLACEMENT": surface(diffuse(GOLD), Displacement=SHEARED),
    "snow_BUMP": rippled(diffuse(UPWARD)),
}

# Of these, the test reads the graphs and the report.
LISTED = {
    "default": surface(principled()),
    "lobes": surface(
        principled(
            Base_Color=RED,
            Metallic=0.25,
            Roughness=0.75,
            IOR=1.25,
            Specular_IOR_Level=0.25,
            Transmission_Weight=0.5,
            Coat_Weight=0.75,
            Coat_Roughness=0.125,
            Sheen_Weight=0.5,
            Sheen_Tint=(1, 0.5, 0, 1),
            Sheen_Roughness=0.25,
            Anisotropic=0.5,
            Anisotropic_Rotation=0.125,
            Thin_Film_Thickness=300.0,
            Thin_Film_IOR=1.75,
            Emission_Color=(1, 0, 0.5, 1),
            Emission_Strength=4.0,
            Subsurface_Weight=1.0,
            Alpha=0.5,
        )
    ),
    "glass": surface(node("BsdfGlass", {"IOR": 1.25, "Color": (0.5, 1, 1, 1)}), Volume=node("VolumeAbsorption")),
    "leaf": surface(mix(RIGHT_SIDE, CLEAR, mix(0.25, diffuse(RED), node("BsdfTranslucent")))),
    "flame": surface(mix(RISING, CLEAR, add(CLEAR, emission(GOLD)))),
    "brightening": surface(add(HOLOGRAM, HOLOGRAM)),
    "pillar": surface(emission(COORDINATES["Generated"])),
    "hair": surface(node("BsdfHair")),
    "toon": surface(math("GREATER_THAN", node("ShaderToRGB", {"Shader": diffuse((1, 1, 1, 1))}), 0.6)),
    "everything": surface(
        add(
            mix(RISING, mix(RIPPLES, node("BsdfToon"), node("SubsurfaceScattering")), node("BsdfRefraction")),
            mix(RIPPLES, add(node("BsdfSheen"), node("EeveeSpecular")), mix(X, node("Holdout"), glossy(RED, 0.2))),
        ),
        Displacement=node("VectorDisplacement", {"Vector": COORDINATES["Object"]}),
    ),
}


def marble_stops(ramp: Any) -> None:
    stops = ramp.color_ramp.elements
    stops[0].color, stops[1].color = (0.02, 0.05, 0.12, 1), (0.85, 0.8, 0.7, 1)
    stops.new(0.4).color = (0.1, 0.45, 0.4, 1)


VEINS = node("TexWave", {"Scale": 0.8, "Distortion": 7.0, "Detail": 2.0, "Detail Scale": 2.5}, bands_direction="Z")
MARBLE = node(
    "Mix",
    {
        "Factor_Float": node("TexNoise", {"Scale": 3.0}),
        "A_Color": node("ValToRGB", {"Fac": VEINS["Fac"]}, marble_stops),
        "B_Color": node("TexVoronoi", {"Scale": 5.0})["Distance"],
    },
    data_type="RGBA",
    blend_type="MULTIPLY",
)
# For the engines.
MARBLES = {"unlit_marble": surface(emission(MARBLE)), "lit_marble": surface(diffuse(MARBLE))}
# The same, under a sky too.
OUTDOORS = {
    "bumped_clay": surface(
        node("BsdfDiffuse", {"Color": GOLD, "Normal": node("Bump", {"Height": RIPPLES, "Distance": 0.1})})
    ),
    "rough_clay": DRAWN["rough_diffuse"],
    "sheared_clay": BUMPED["sheared_DISPLACEMENT"],
}
