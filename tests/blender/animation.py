"""Writes animation/VERSION.*: a material of keyframes and drivers, and Cycles' value of each case at each frame."""

import json
import math
from collections.abc import Callable
from functools import partial
from typing import Any

import bpy
import generate
import stage
from describe import Case, Node, combine, node
from trees import Group

HAS_SLOTS = bpy.app.version >= (4, 4)
# Whole frames and halves, from before the first key to past the scene's end.
FRAMES = [-20 + 1.5 * step for step in range(64)]
KEYS = [(10, 0.2), (16, 0.9), (25, -0.4), (31, 0.5)]
Edit = Callable[[Any], object]


def curves_of(tree: Any) -> Any:
    data = tree.animation_data
    return data.action.layers[0].strips[0].channelbag(data.action_slot).fcurves if HAS_SLOTS else data.action.fcurves


def assign(target: Any, **settings: Any) -> Any:
    for name, value in settings.items():
        setattr(target, name, value)
    return target


def key(owner: Any, field: str = "default_value", index: int = -1, keys: Any = KEYS, **settings: Any) -> Any:
    """Returns the new F-curve. `settings` are those of each key."""
    owner.keyframe_insert(field, index=index, frame=keys[0][0])
    curve = curves_of(owner.id_data).find(owner.path_from_id(field), index=max(index, 0))
    for frame, value in keys:
        assign(curve.keyframe_points.insert(frame, value), **settings)
    curve.update()
    return curve


def value(edit: Edit, **properties: Any) -> Node:
    return node("Value", prepare=lambda made: edit(made.outputs[0]), **properties)


def keyed(edit: Edit = id, **settings: Any) -> Node:
    return value(lambda socket: edit(key(socket, **settings)))


def extrapolate(curve: Any) -> None:
    curve.extrapolation = "LINEAR"


def free_handles(curve: Any) -> None:
    """One reaches past the next key."""
    for point, (left, right) in zip(curve.keyframe_points, [(2, 9), (1, 0.5), (6, 5), (0.5, 3)], strict=True):
        assign(point, handle_left_type="FREE", handle_right_type="FREE")
        point.handle_left = (point.co.x - left, point.co.y + 0.3)
        point.handle_right = (point.co.x + right, point.co.y + 0.2)
    extrapolate(curve)


def modified(kind: str, **settings: Any) -> Node:
    return keyed(lambda curve: assign(curve.modifiers.new(kind), **settings), interpolation="LINEAR")


def envelope(curve: Any) -> None:
    points = curve.modifiers.new("ENVELOPE").control_points
    assign(points.add(5), min=-0.2, max=0.4)
    assign(points.add(40), min=0.1, max=2)


def stepped_cycles(curve: Any) -> None:
    curve.modifiers.new("CYCLES")
    assign(curve.modifiers.new("STEPPED"), frame_step=4)
    assign(curve.modifiers.new("FNGENERATOR"), use_additive=True, phase_multiplier=0.2)


def drive(socket: Any, expression: str, **paths: tuple[str, Any, str]) -> Any:
    """Each variable has the type of a datablock, the datablock and a data path."""
    curve = socket.driver_add("default_value")
    curve.driver.expression = expression
    for name, (kind, owner, path) in paths.items():
        assign(assign(curve.driver.variables.new(), name=name).targets[0], id_type=kind, id=owner, data_path=path)
    return curve


def driven(*expressions: str) -> Case:
    channels = [value(partial(drive, expression=text)) for text in expressions]
    return Case("; ".join(expressions), combine(*channels))


def scene_frame() -> tuple[str, Any, str]:
    return ("SCENE", bpy.context.scene, "frame_current")


def averaged(socket: Any) -> None:
    curve = drive(socket, "", a=scene_frame(), b=("SCENE", bpy.context.scene, "frame_float"))
    curve.driver.type = "AVERAGE"
    curve.keyframe_points[1].co = (40, 1)
    curve.update()


def follow_a_node(socket: Any) -> None:
    tree = socket.id_data
    leader = assign(tree.nodes.new("ShaderNodeValue"), name='The "leader"').outputs[0]
    key(leader)
    material = next(each for each in bpy.data.materials if each.node_tree == tree)
    drive(socket, "2 * a", a=("MATERIAL", material, f"node_tree.{leader.path_from_id('default_value')}"))


def scale_by_a_property(socket: Any) -> None:
    bpy.context.scene["speed"] = 0.03
    drive(socket, "frame * speed", speed=("SCENE", bpy.context.scene, '["speed"]'))


def in_a_strip(made: Any) -> None:
    group = Group("Strip", {"Whole": "Int"}, {"Result": "Float"})
    total = group.math("MULTIPLY_ADD", group.inputs[0], 0.1)
    key(total.node.inputs[2], interpolation="LINEAR")
    data = group.gives(total).tree.animation_data
    assign(data.nla_tracks.new().strips.new("Pushed down", 2, data.action), scale=0.75, repeat=2.5)
    data.action = None
    made.node_tree = group.tree
    key(made.inputs[0], keys=[(0, -3), (50, 4)], interpolation="LINEAR")


def whole(kind: str, edit: Edit) -> Node:
    """A group that shows its Int or Bool input."""

    def prepare(made: Any) -> None:
        group = Group(kind, {"Whole": kind}, {"Result": "Float"})
        made.node_tree = group.gives(group.math("MULTIPLY", group.inputs[0], 0.2)).tree
        edit(made.inputs[0])

    return node("Group", prepare=prepare)


def push_down(tree: Any, start: int, **settings: Any) -> None:
    data = tree.animation_data
    assign(data.nla_tracks.new().strips.new("Pushed down", start, data.action), **settings)
    data.action = None


def fading(**settings: Any) -> Case:
    """Where a strip fades, each kind of number shows its own default, or a lower track."""

    def prepare(made: Any) -> None:
        inner = Group("Inner", {"Amount": "Float"}, {"Result": "Float"})
        inner.interface["Amount"].default_value = 0.7
        group = Group("Fading", {}, {"Result": "Vector"})
        layered, plain = (group.add("Value").outputs[0] for _ in range(2))
        key(layered, keys=[(0, 2), (60, -1)], interpolation="LINEAR")
        push_down(group.tree, 0)
        call = group.call(inner.gives(inner.inputs[0]))
        color = group.add("RGB").outputs[0]
        stops = group.add("ValToRGB", 0.6)
        total = group.add("VectorMath", color, stops.outputs[0], operation="MULTIPLY_ADD")
        parts = group.add("CombineXYZ", group.math("ADD", layered, plain), call.outputs[0], group.math("ADD", 0.1, 0.1))
        group.feed(total.inputs[2], parts.outputs[0])
        for socket in layered, plain, call.inputs[0]:
            key(socket, interpolation="LINEAR")
        key(parts.inputs[2].links[0].from_node.inputs[1], keys=[(10, 1), (31, 1)])
        key(color, index=1)
        key(stops.color_ramp.elements[1], "color", 2, [(10, 1), (31, 0.1)])
        push_down(group.tree, 16, **settings)
        made.node_tree = group.gives(total.outputs[0]).tree

    return Case(f"A strip with {settings}", node("Group", prepare=prepare))


def ramp(interpolation: str) -> Node:
    def prepare(made: Any) -> None:
        stops = assign(made.color_ramp, interpolation=interpolation).elements
        stops.new(0.5).color = (0.9, 0.2, 0.4, 0.3)
        key(stops[1], "position", keys=[(10, 0.2), (40, 0.85)])
        key(stops[2], "color", 1, [(20, 1), (50, 0.1)])

    return node("ValToRGB", {"Fac": 0.6}, prepare)


def muted(curve: Any) -> None:
    curve.mute = True


def eased(kind: str, **settings: Any) -> Case:
    ends = [keyed(interpolation=kind, easing=easing, **settings) for easing in ["EASE_IN", "EASE_OUT", "EASE_IN_OUT"]]
    return Case(f"{kind} {settings}", combine(*ends))


BASIC = [
    Case(
        "Constant, linear, Bezier", combine(*(keyed(interpolation=kind) for kind in ["CONSTANT", "LINEAR", "BEZIER"]))
    ),
    Case("Extrapolated", combine(keyed(extrapolate, interpolation="LINEAR"), keyed(free_handles), keyed(muted))),
    Case("A colour", node("RGB", prepare=lambda made: key(made.outputs[0], index=1))),
    Case("A vector", node("Mapping", {"Vector": (1, 2, 3)}, lambda made: key(made.inputs["Rotation"], index=2))),
    Case("A node that is upgraded", node("MixRGB", {"Color1": (1, 0, 0, 1)}, lambda made: key(made.inputs["Fac"]))),
    Case("A linked input", node("Math", {"Value": keyed()}, lambda made: key(made.inputs[0], keys=[(0, 5), (9, 7)]))),
    Case("A strip, and a group's integer", node("Group", prepare=in_a_strip)),
    Case(
        "A group's integer and boolean",
        combine(
            whole("Int", partial(drive, expression="frame / 14.5")),
            whole("Bool", partial(drive, expression="frame / 25")),
            whole("Bool", partial(key, keys=[(0, 0), (20, 1), (30, 0.6), (40, -2)])),
        ),
    ),
    fading(blend_in=6, blend_out=9),
    fading(extrapolation="NOTHING"),
    fading(extrapolation="HOLD_FORWARD"),
    driven("frame / 24", "frame", "sin(frame * pi / 20)"),
]
FURTHER = [
    *(eased(kind) for kind in ["SINE", "QUAD", "QUINT", "EXPO", "CIRC", "BACK", "BOUNCE", "ELASTIC"]),
    Case("Automatic easing", combine(*(keyed(interpolation=kind) for kind in ["CUBIC", "QUART", "BOUNCE"]))),
    Case(
        "Cycles",
        combine(
            modified("CYCLES"),
            modified("CYCLES", mode_before="MIRROR", mode_after="REPEAT_OFFSET"),
            modified("CYCLES", mode_before="REPEAT_OFFSET", mode_after="MIRROR", cycles_before=1, cycles_after=1),
        ),
    ),
    Case(
        "Generators",
        combine(
            modified("GENERATOR", coefficients=(0.3, -0.02), use_additive=True),
            modified("GENERATOR", mode="POLYNOMIAL_FACTORISED", coefficients=(0.05, -1)),
            modified("FNGENERATOR", function_type="SINC", phase_multiplier=0.1, phase_offset=-1, amplitude=2),
        ),
    ),
    Case(
        "Limits, steps, envelope",
        combine(
            modified("LIMITS", use_max_y=True, max_y=0.6, use_min_x=True, min_x=12),
            keyed(stepped_cycles),
            keyed(envelope),
        ),
    ),
    Case(
        "Noise, and a range",
        combine(
            modified("NOISE", scale=7, offset=3, depth=2, phase=2.3),
            modified("NOISE", blend_type="MULTIPLY", use_influence=True, influence=0.6),
            modified("FNGENERATOR", use_restricted_range=True, frame_end=40, frame_start=4, blend_in=8, blend_out=5),
        ),
    ),
    driven("1 if 10 <= frame < 22 else -frame / 50", "(frame > 4 and 0.3) or 0.7", "(not frame == 10) + (frame != 7)"),
    driven(
        "round(frame / 3) + int(frame / 7)",
        "fmod(frame, 7) + min(frame, 3, 9)",
        "pow(frame / 30, 3) + log(99 + frame, 3)",
    ),
    driven("smoothstep(40, 5, frame)", "lerp(2, 3, clamp(frame / 5e+1))", "atan2(frame, 9) - log(sqrt(30 + frame))"),
    driven("frame % 7", "frame // 8", "-2 ** (frame / 40)"),
    Case("Variables", combine(value(averaged), value(follow_a_node), value(scale_by_a_property, label="Scaled"))),
    *(Case(f"Ramp {kind}", ramp(kind)) for kind in ["LINEAR", "CONSTANT"]),
    Case("Ramp EASE, alpha", ramp("EASE")["Alpha"]),
]


def add_another_slot(tree: Any) -> None:
    """It has other keys for the same sockets."""
    action = tree.animation_data.action
    others = action.layers[0].strips[0].channelbag(action.slots.new("NODETREE", "Other"), ensure=True).fcurves
    for curve in curves_of(tree):
        others.new(curve.data_path, index=curve.array_index).keyframe_points.insert(1, 9)


def go_to(frame: float) -> None:
    bpy.context.scene.frame_set(math.floor(frame), subframe=frame % 1)


def main() -> None:
    cases = BASIC + FURTHER if HAS_SLOTS else BASIC
    # A pixel for each case.
    generate.SIDE = generate.BLOCK
    patch = stage.set_up(generate.SIDE)
    scene = assign(bpy.context.scene, frame_start=5, frame_end=64)
    assign(scene.render, fps=30, fps_base=1.001)
    material = generate.MaterialBuilder("Animated", generate.as_sum(cases)).material
    if HAS_SLOTS:
        add_another_slot(material.node_tree)
    patch.data.materials.append(material)
    rows = []
    for frame in FRAMES:
        go_to(frame)
        rows.append(generate.render().reshape(1, -1, 4))
    go_to(17)
    stem = stage.FOLDER / "animation" / "{}.{}".format(*bpy.app.version)
    stem.parent.mkdir(exist_ok=True)
    generate.save_tiles(rows, stem.with_name(f"{stem.name}.exr"))
    listing = {"frames": FRAMES, "cases": [case.name for case in cases]}
    stem.with_name(f"{stem.name}.json").write_text(json.dumps(listing) + "\n")
    bpy.data.objects.remove(patch)
    generate.save_blend({material, scene}, stem.with_name(f"{stem.name}.blend"))


if __name__ == "__main__":
    main()
