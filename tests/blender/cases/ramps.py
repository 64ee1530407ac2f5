"""Color Ramp, and the curves."""

from collections.abc import Mapping
from typing import Any

from describe import COLOR_A, FACTOR, VECTOR_A, WAVE_A, A, B, Case, Input, Node, U, node

Stops = Mapping[float, tuple[float, ...]]
Points = list[tuple[float, float]]

STOPS: Stops = {
    0.1: (0.9, 0.1, 0.02, 1),
    0.35: (0.05, 0.6, 0.2, 0.2),
    0.6: (0.7, 0.7, 0.1, 0.7),
    0.85: (0.1, 0.2, 0.9, 0),
}
BLACK_TO_WHITE: Stops = {0.3: (0, 0, 0, 1), 0.7: (1, 1, 1, 1)}
S_CURVE = [(0, 0), (0.25, 0.12), (0.7, 0.85), (1, 1)]
HILL = [(0.1, 0.2), (0.4, 0.9), (0.55, 0.8), (0.9, 0.1)]
LIFT = [(0, 0.1), (0.3, 0.55), (1, 0.9)]
SIGNED = [[(-1, -1), (-0.2, 0.4), (1, 0.7)], [(-1, 0.8), (0.1, -0.5), (1, 1)], [(-0.7, -0.2), (0.8, 0.6)]]
# As many stops as Blender allows.
STRIPES: Stops = {(index + 0.5) / 32: (index % 2, index % 3 / 2, index % 5 / 4, index % 4 / 3) for index in range(32)}
ZIGZAG = [(index / 23, 0.5 + 0.4 * (-1) ** index * (index % 5 + 1) / 5) for index in range(24)]
STRAIGHT = [(0.0, 0.0), (1.0, 1.0)]


def ramp(stops: Stops, **settings: str) -> Node:
    def fill(made: Any) -> None:
        elements = made.color_ramp.elements
        for index, (position, color) in enumerate(stops.items()):
            element = elements[index] if index < 2 else elements.new(position)
            element.position = position
            element.color = color
        for name, value in settings.items():
            setattr(made.color_ramp, name, value)

    return node("ValToRGB", {"Fac": U}, fill)


def curves(
    kind: str, inputs: Mapping[str, Input], shapes: list[Points], handle: str = "AUTO", extend: str = "EXTRAPOLATED"
) -> Node:
    def fill(made: Any) -> None:
        made.mapping.extend = extend
        for curve, points in zip(made.mapping.curves, shapes, strict=True):
            for index, location in enumerate(points):
                point = curve.points[index] if index < 2 else curve.points.new(*location)
                point.location = location
                point.handle_type = handle
        made.mapping.update()

    return node(kind, inputs, fill)


CASES = [
    *(
        Case(f"Color Ramp {kind} of {name}", ramp(stops, interpolation=kind))
        for kind in ["LINEAR", "EASE", "CARDINAL", "B_SPLINE", "CONSTANT"]
        for name, stops in [("colours", STOPS), ("black and white", BLACK_TO_WHITE)]
    ),
    *(
        Case(f"Color Ramp {mode} {hue}", ramp(STOPS, color_mode=mode, hue_interpolation=hue))
        for mode in ["HSV", "HSL"]
        for hue in ["NEAR", "FAR", "CW", "CCW"]
    ),
    Case("Color Ramp Alpha", ramp(STOPS)["Alpha"]),
    *(Case(f"Color Ramp {kind} of 32 stops", ramp(STRIPES, interpolation=kind)) for kind in ["LINEAR", "B_SPLINE"]),
    Case("Color Ramp Alpha of 32 stops", ramp(STRIPES, interpolation="EASE")["Alpha"]),
    Case("RGB Curves of 24 points", curves("RGBCurve", {"Color": COLOR_A}, [LIFT, ZIGZAG, STRAIGHT, STRAIGHT])),
    *(
        Case(f"Float Curve {handle} {extend}", curves("FloatCurve", {"Value": U}, [HILL], handle, extend))
        for handle in ["AUTO", "AUTO_CLAMPED", "VECTOR"]
        for extend in ["HORIZONTAL", "EXTRAPOLATED"]
    ),
    Case("Float Curve by a factor", curves("FloatCurve", {"Value": A, "Factor": B}, [S_CURVE])),
    Case("Vector Curves", curves("VectorCurve", {"Vector": VECTOR_A}, SIGNED)),
    Case("Vector Curves by a factor", curves("VectorCurve", {"Vector": WAVE_A, "Fac": FACTOR}, SIGNED)),
    Case("RGB Curves, unedited", node("RGBCurve", {"Color": VECTOR_A})),
    Case("RGB Curves, combined", curves("RGBCurve", {"Color": VECTOR_A}, [STRAIGHT, STRAIGHT, STRAIGHT, S_CURVE])),
    Case("RGB Curves", curves("RGBCurve", {"Color": COLOR_A}, [HILL, LIFT, STRAIGHT, S_CURVE])),
    Case("RGB Curves of a number", curves("RGBCurve", {"Color": U}, [HILL, LIFT, STRAIGHT, S_CURVE])),
    Case("RGB Curves of a grey", curves("RGBCurve", {"Color": ramp(BLACK_TO_WHITE)}, [*3 * [STRAIGHT], ZIGZAG])),
    Case("RGB Curves by a factor", curves("RGBCurve", {"Color": COLOR_A, "Fac": B}, [LIFT, S_CURVE, HILL, LIFT])),
]
