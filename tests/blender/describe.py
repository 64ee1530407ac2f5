"""How a case is written: Blender nodes as values, and inputs that vary over the mesh."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(eq=False)
class Node:
    """A node. It is made once in each material, however many cases read it."""

    kind: str
    inputs: Mapping[str, Input]
    properties: Mapping[str, Any]
    prepare: Callable[[Any], object] | None

    def __getitem__(self, identifier: str) -> Output:
        return Output(self, identifier)


@dataclass(frozen=True)
class Output:
    node: Node
    identifier: str


# A node stands for its first enabled output.
Wire = Node | Output
Input = Wire | float | tuple[float, ...]


@dataclass
class Case:
    """A value to compare. Unless it is `constant`, the test requires that it varies over the mesh."""

    name: str
    value: Wire
    constant: bool = field(default=False, kw_only=True)


def node(
    kind: str,
    inputs: Mapping[str, Input] | None = None,
    prepare: Callable[[Any], object] | None = None,
    **properties: Any,
) -> Node:
    """`kind` follows `ShaderNode`, `inputs` are by identifier, and `prepare` is called with bpy's node."""
    return Node(f"ShaderNode{kind}", inputs or {}, properties, prepare)


def math(operation: str, *values: Input, **properties: Any) -> Node:
    inputs = dict(zip(("Value", "Value_001", "Value_002"), values, strict=False))
    return node("Math", inputs, operation=operation, **properties)


def vector_math(operation: str, *vectors: Input, scale: Input = 1.0) -> Node:
    inputs = dict(zip(("Vector", "Vector_001", "Vector_002"), vectors, strict=False))
    return node("VectorMath", inputs | {"Scale": scale}, operation=operation)


def combine(x: Input, y: Input, z: Input) -> Node:
    return node("CombineXYZ", {"X": x, "Y": y, "Z": z})


def channels(vector: Input) -> list[Output]:
    separate = node("SeparateXYZ", {"Vector": vector})
    return [separate[axis] for axis in "XYZ"]


COORDINATES = node("TexCoord")
# Each runs a little past 0 and 1 across the picture.
UV = COORDINATES["UV"]
U, V, _ = channels(UV)


def waves(along_u: tuple[float, ...], along_v: tuple[float, ...], phase: tuple[float, ...]) -> Node:
    """Three sines of the UVs."""
    return vector_math("SINE", vector_math("MULTIPLY_ADD", U, along_u, vector_math("MULTIPLY_ADD", V, along_v, phase)))


def signed(wave: Node) -> Node:
    """From -2.2 to 2.2, and exactly 0 over a tenth of the mesh."""
    wide = vector_math("MULTIPLY", wave, (2.6, 2.6, 2.6))
    near_zero = vector_math("MAXIMUM", vector_math("MINIMUM", wide, (0.4, 0.4, 0.4)), (-0.4, -0.4, -0.4))
    return vector_math("SUBTRACT", wide, near_zero)


def unit(wave: Node) -> Node:
    """From 0 to 1, and exactly at each end over a part of the mesh."""
    wide = vector_math("MULTIPLY_ADD", wave, (0.53, 0.53, 0.53), (0.5, 0.5, 0.5))
    return vector_math("MAXIMUM", vector_math("MINIMUM", wide, (1, 1, 1)), (0, 0, 0))


# Smooth, from -1 to 1.
WAVE_A = waves((6.1, -2.3, 4.3), (1.7, 5.9, -4.7), (0.3, 1.1, 2.3))
WAVE_B = waves((-1.9, 5.3, 3.7), (6.7, 2.9, 5.1), (0.7, 4.1, 5.3))
WAVE_C = waves((4.9, -5.7, 1.3), (-3.1, -3.3, 7.3), (2.9, 0.2, 3.7))
# With negatives, zeros and values above 1.
VECTOR_A, VECTOR_B, VECTOR_C = signed(WAVE_A), signed(WAVE_B), signed(WAVE_C)
A, B, C = (channels(vector)[0] for vector in (VECTOR_A, VECTOR_B, VECTOR_C))
COLOR_A, COLOR_B = unit(WAVE_A), unit(WAVE_B)
FACTOR = channels(unit(WAVE_C))[0]
