"""Nodes that read the mesh, the object, the camera and the ray, and those that make or read a normal."""

from typing import Any

import bpy
from describe import (
    COLOR_A,
    COORDINATES,
    FACTOR,
    UV,
    WAVE_A,
    WAVE_B,
    A,
    B,
    C,
    Case,
    Input,
    Node,
    channels,
    combine,
    math,
    node,
    vector_math,
)

# Its UV maps have names.
KEEP_MESH = True

GEOMETRY = node("NewGeometry")
LIGHT_PATH = node("LightPath")
OTHER_RAYS = ["Shadow", "Diffuse", "Glossy", "Singular", "Reflection", "Transmission", "Volume Scatter"]
DEPTHS = ["Ray", "Diffuse", "Glossy", "Transparent", "Transmission", "Portal"]
TILTED = vector_math("NORMALIZE", vector_math("MULTIPLY_ADD", WAVE_B, (0.4, 0.4, 0.4), GEOMETRY["Normal"]))
HEIGHT = channels(WAVE_A)[0]


def outputs(name: str, made: Node, identifiers: list[str], constant: bool = False) -> list[Case]:
    return [Case(f"{name} {identifier}", made[identifier], constant=constant) for identifier in identifiers]


def weighted_sum(values: list[Input]) -> Input:
    total = values[0]
    for weight, value in enumerate(values[1:], 2):
        total = math("MULTIPLY_ADD", value, weight, total)
    return total


def ripples(vector: Input) -> Input:
    return math("SINE", vector_math("DOT_PRODUCT", vector, (3, -4, 5)))


def bump(height: Input, **inputs: Input) -> Node:
    return node("Bump", {"Height": height, "Distance": 0.15} | inputs)


def name_the_patch(made: Any) -> None:
    made.object = bpy.data.objects["Patch"]


def add_empty(name: str, **settings: Any) -> Any:
    if name not in bpy.data.objects:
        empty = bpy.data.objects.new(name, None)
        bpy.context.scene.collection.objects.link(empty)
        for setting, value in settings.items():
            setattr(empty, setting, value)
    return bpy.data.objects[name]


def name_a_child(made: Any) -> None:
    parent = add_empty("Parent", rotation_mode="QUATERNION", rotation_quaternion=(0.8, 0.2, -0.4, 0.4), scale=(1, 2, 3))
    place = {"location": (0.2, -0.3, 0.1), "delta_location": (0, 0.1, 0.2), "scale": (0.7, 0.5, 0.6)}
    turn = {"rotation_mode": "YZX", "rotation_euler": (0.3, -0.8, 1.1), "delta_rotation_euler": (0.2, 0, 0.4)}
    made.object = add_empty("Child", parent=parent, **place, **turn)
    made.object.matrix_parent_inverse.translation = (0.1, 0.2, -0.1)


def name_a_follower(made: Any) -> None:
    made.object = add_empty("Follower")
    if not made.object.constraints:
        made.object.constraints.new("COPY_TRANSFORMS").target = bpy.data.objects["Patch"]


ATTRIBUTE = ["Color", "Vector", "Fac"]
OBJECT = node("ObjectInfo")
RAYS = weighted_sum(
    [
        LIGHT_PATH["Is Camera Ray"],
        *(LIGHT_PATH[f"Is {ray} Ray"] for ray in OTHER_RAYS),
        *(LIGHT_PATH[f"{kind} Depth"] for kind in DEPTHS),
    ]
)
OCCLUSION = node("AmbientOcclusion", {"Color": COLOR_A, "Distance": 0.001})

CASES = [
    *outputs(
        "Texture Coordinate", COORDINATES, ["Generated", "Normal", "UV", "Object", "Camera", "Window", "Reflection"]
    ),
    Case("Texture Coordinate of a named object", node("TexCoord", prepare=name_the_patch)["Object"]),
    Case("Texture Coordinate of an empty with a parent", node("TexCoord", prepare=name_a_child)["Object"]),
    Case("Texture Coordinate of a constrained empty", node("TexCoord", prepare=name_a_follower)["Object"]),
    *(Case(f"UV Map `{name}`", node("UVMap", uv_map=name)) for name in ["", "UVMap", "Second"]),
    *outputs("Color Attribute", node("VertexColor", layer_name="Paint"), ["Color", "Alpha"]),
    *outputs("Attribute of colours", node("Attribute", attribute_name="Paint"), [*ATTRIBUTE, "Alpha"]),
    *outputs("Attribute of UVs", node("Attribute", attribute_name="Second"), ATTRIBUTE),
    *outputs("Attribute of positions", node("Attribute", attribute_name="position"), ATTRIBUTE),
    *outputs("Attribute with no name", node("Attribute"), ["Color", "Alpha"], constant=True),
    *outputs("Geometry", GEOMETRY, ["Position", "Normal", "Tangent", "True Normal", "Incoming"]),
    Case("Geometry Backfacing", GEOMETRY["Backfacing"], constant=True),
    *(Case(f"Tangent RADIAL {axis}", node("Tangent", axis=axis)) for axis in "XYZ"),
    Case("Tangent UV_MAP", node("Tangent", direction_type="UV_MAP")),
    *outputs("Object Info", OBJECT, ["Location", "Color"], constant=True),
    Case(
        "Object Info numbers", combine(OBJECT["Alpha"], OBJECT["Object Index"], OBJECT["Material Index"]), constant=True
    ),
    *outputs("Camera Data", node("CameraData"), ["View Vector", "View Z Depth", "View Distance"]),
    Case("Light Path flags and depths", combine(RAYS, 0, 0), constant=True),
    Case("Light Path Ray Length", LIGHT_PATH["Ray Length"]),
    *outputs("Light Falloff", node("LightFalloff", {"Strength": A, "Smooth": B}), ["Quadratic", "Linear", "Constant"]),
    Case("Ambient Occlusion Color, over a tiny distance", OCCLUSION["Color"]),
    Case("Ambient Occlusion AO, over a tiny distance", OCCLUSION["AO"], constant=True),
    Case("Bevel of no radius", node("Bevel", {"Radius": 0})),
    Case("Bump of UVs", bump(HEIGHT)),
    *(Case(f"Bump of {name}", bump(ripples(COORDINATES[name]))) for name in ["Generated", "Object", "Normal"]),
    Case("Bump of Geometry Normal", bump(ripples(GEOMETRY["Normal"]))),
    Case("Bump of Layer Weight", bump(node("LayerWeight")["Facing"], Distance=1)),
    Case("Bump of a colour attribute", bump(ripples(node("VertexColor")))),
    Case("Bump of a bumped normal", bump(ripples(UV), Normal=bump(HEIGHT), Strength=C)),
    Case("Bump of noise", bump(node("TexNoise", {"Vector": COORDINATES["Object"]})["Fac"])),
    Case("Bump of nothing", node("Bump")),
    Case("Bump, inverted", node("Bump", {"Height": HEIGHT, "Distance": FACTOR}, invert=True)),
    Case("Normal Map TANGENT at full strength", node("NormalMap", {"Color": COLOR_A})),
    *(
        Case(f"Normal Map {space}", node("NormalMap", {"Color": COLOR_A, "Strength": B}, space=space))
        for space in ["TANGENT", "OBJECT", "WORLD", "BLENDER_OBJECT", "BLENDER_WORLD"]
    ),
    Case("Normal Map, flat, of a second UV map", node("NormalMap", uv_map="Second")),
    *(
        Case(f"Displacement {space}", node("Displacement", {"Height": A, "Midlevel": B, "Scale": C}, space=space))
        for space in ["OBJECT", "WORLD"]
    ),
    Case("Displacement along a normal", node("Displacement", {"Height": A, "Scale": 1, "Normal": TILTED})),
    *(
        Case(
            f"Vector Displacement {space}",
            node("VectorDisplacement", {"Vector": COLOR_A, "Midlevel": B, "Scale": C}, space=space),
        )
        for space in ["TANGENT", "OBJECT", "WORLD"]
    ),
    Case("Fresnel", node("Fresnel")),
    Case("Fresnel of any IOR and normal", node("Fresnel", {"IOR": math("ADD", A, 1.2), "Normal": TILTED})),
    *outputs("Layer Weight", node("LayerWeight"), ["Fresnel", "Facing"]),
    *outputs("Layer Weight of any blend", node("LayerWeight", {"Blend": A, "Normal": TILTED}), ["Fresnel", "Facing"]),
]
