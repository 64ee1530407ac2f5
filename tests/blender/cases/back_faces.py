"""Bump as it is seen from behind, and a height that reads both kinds of normal."""

from typing import Any

from describe import COORDINATES, UV, Case, math, node
from trees import Group

from cases.geometry import GEOMETRY, bump, ripples

FROM_BEHIND = True


def facing_in_a_group(made: Any) -> None:
    group = Group("Facing", {}, {"Facing": "Float"})
    made.node_tree = group.gives(group.add("LayerWeight").outputs["Facing"]).tree


OWN_NORMAL = ripples(COORDINATES["Normal"])

CASES = [
    *(Case(f"Bump of {name}", bump(ripples(COORDINATES[name]))) for name in ["UV", "Generated", "Object", "Normal"]),
    Case("Bump of a colour attribute", bump(ripples(node("VertexColor")))),
    Case("Bump of an attribute of no known mesh", bump(ripples(node("Attribute", attribute_name="Paint")))),
    Case("Bump of a texture with no vector", bump(node("TexNoise", {"Scale": 2})["Fac"], Distance=0.5)),
    Case("Bump of UVs and the position", bump(math("MULTIPLY", ripples(UV), ripples(GEOMETRY["Position"])))),
    Case(
        "Bump of Generated and the position",
        bump(math("MULTIPLY", ripples(COORDINATES["Generated"]), ripples(GEOMETRY["Position"]))),
    ),
    Case("Bump of both normals", bump(math("MULTIPLY", OWN_NORMAL, ripples(GEOMETRY["Normal"])))),
    Case(
        "Bump of a normal and a group",
        bump(math("MULTIPLY_ADD", node("Group", prepare=facing_in_a_group), 5, OWN_NORMAL)),
    ),
]
