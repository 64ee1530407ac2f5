"""Writes canvas.blend, whose materials try what becomes of layout, names, parameters, groups and unknown nodes."""

from pathlib import Path
from typing import Any

import bpy
from generate import save_blend
from trees import Group, Tree


class Material(Tree):
    def __init__(self, name: str) -> None:
        super().__init__(bpy.data.materials.new(name).node_tree)
        self.tree.nodes.clear()

    def emits(self, color: Any, **properties: Any) -> None:
        emission = self.add("Emission", color, location=(600, 0))
        self.add("OutputMaterial", emission.outputs[0], location=(800, 0), **properties)

    def value(self, number: float, **properties: Any) -> Any:
        socket = self.add("Value", **properties).outputs[0]
        socket.default_value = number
        return socket


def laid_out() -> None:
    """Nested frames, a note, a reroute, labels, and nodes that lie on top of each other."""
    material = Material("Laid out")
    outer = material.add("NodeFrame", label="Pattern", use_custom_color=True, color=(0.2, 0.4, 0.6))
    inner = material.add("NodeFrame", label="Settings", parent=outer)
    material.add("NodeFrame", label="Ask Sam before you change this", location=(-900, 600))
    size = material.value(3, label="Grain Size", parent=inner, location=(-700, 0))
    detail = material.value(4, parent=inner, location=(-700, -20))
    tint = material.add("RGB", label="Tint", location=(-300, -300)).outputs[0]
    tint.default_value = (0.25, 0.5, 0.75, 1)
    bend = material.add("NodeReroute", size, parent=outer, location=(-450, 0)).outputs[0]
    noise = material.add("TexNoise", None, bend, detail, label="Grain", parent=outer, location=(-300, 0))
    material.math("SINE", label="Spare", location=(-300, 0))
    material.math("COSINE", noise.outputs[0], label="Tried", mute=True, location=(-300, 0))
    material.emits(material.add("VectorMath", noise.outputs[1], tint, operation="MULTIPLY").outputs[0])


def with_groups() -> None:
    """Two materials share a group, which the second calls from within a group that has to be inlined."""
    double = Group("Double/Half", {"Amount": "Float"}, {"Result": "Float"})
    double.interface["Amount"].min_value = 0
    double.interface["Amount"].max_value = 2
    double.gives(double.math("MULTIPLY", double.inputs[0], 2))
    material = Material("Calls")
    material.emits(material.call(double, material.call(double, 0.125).outputs[0]).outputs[0])

    glow = Group("Glow", {"Power": "Float", "Hue": "Color"}, {"Shader": "Shader"})
    glow.gives(glow.add("Emission", glow.inputs["Hue"], glow.call(double, glow.inputs["Power"]).outputs[0]).outputs[0])
    material = Material("Inlines")
    material.add("OutputMaterial", material.call(glow, 0.25, (1, 0.5, 0, 1)).outputs[0], location=(300, 0))


def with_outputs() -> None:
    material = Material("Outputs")
    for target, color in [("ALL", (1, 0, 0, 1)), ("CYCLES", (0, 1, 0, 1)), ("EEVEE", (0, 0, 1, 1))]:
        material.emits(color, target=target)


def beyond_the_importer() -> None:
    material = Material("Unknown")
    material.emits(material.add("TexSky").outputs[0])
    material = Material("Unread")
    material.add("TexIES")
    material.emits((0, 1, 0, 1))

    material = Material("Endless")
    first, last = material.repeat(1_000_000, 0)
    material.feed(last.inputs[0], material.math("ADD", first.outputs["Total"], 1))
    material.emits(last.outputs[0])

    # Inlined in full, this would be over a million nodes.
    group = Group("Doubling", {}, {"Shader": "Shader"})
    group.gives(group.add("Emission").outputs[0])
    for _ in range(20):
        inner = group
        group = Group("Doubling", {}, {"Shader": "Shader"})
        group.gives(group.add("AddShader", group.call(inner).outputs[0], group.call(inner).outputs[0]).outputs[0])
    material = Material("Doubling")
    material.add("OutputMaterial", material.call(group).outputs[0])


def with_differences() -> None:
    material = Material("Driven")
    clock = material.value(0, label="Größe é")
    clock.driver_add("default_value").driver.expression = "noise.random()"
    material.emits(clock)

    pulse = Group("Pulse", {}, {"Result": "Float"})
    level = pulse.math("ADD")
    level.node.keyframe_insert("use_clamp", frame=1)
    material = Material("Keyed")
    material.emits(material.call(pulse.gives(level)).outputs[0])


def oddly_named() -> None:
    for name in ["../up", "a/b", "a:b", "A_B", "nul", "...", "木"]:
        Material(name).emits((0, 1, 0, 1))


if __name__ == "__main__":
    bpy.ops.wm.read_factory_settings(use_empty=True)
    for write in [laid_out, with_groups, with_outputs, beyond_the_importer, with_differences, oddly_named]:
        write()
    save_blend(set(bpy.data.materials), Path(__file__).parent / "canvas.blend")
