"""A pitch as SVG, in metres from the centre spot. SVG's y points down, so places take -y."""

import math
from typing import Any

from playstate.core.game import (
    CENTRE_CIRCLE_RADIUS_M,
    GOAL_AREA_DEPTH_M,
    GOAL_AREA_HALF_WIDTH_M,
    GOAL_HALF_WIDTH_M,
    PENALTY_AREA_DEPTH_M,
    PENALTY_AREA_HALF_WIDTH_M,
    PENALTY_SPOT_M,
    Pitch,
)
from playstate.report.markup import Html, tag

_SURROUND_M = 3
_GOAL_DEPTH_M = 1.5


def pitch_figure(pitch: Pitch, caption: Any, label: str, *marks: Any) -> Html:
    length, width = pitch.length + 2 * _SURROUND_M, pitch.width + 2 * _SURROUND_M
    box = f"{-length / 2:g} {-width / 2:g} {length:g} {width:g}"
    lines = tag("path.lines", d=_markings(pitch))
    picture = tag("svg.pitch", lines, marks, viewBox=box, role="img", aria_label=label)
    return tag("figure", tag("figcaption", caption), picture)


def _markings(pitch: Pitch) -> str:
    x, y, radius = pitch.length / 2, pitch.width / 2, CENTRE_CIRCLE_RADIUS_M
    arc = math.sqrt(radius**2 - (PENALTY_AREA_DEPTH_M - PENALTY_SPOT_M) ** 2)
    path = f"M{-x:g} {-y:g}H{x:g}V{y:g}H{-x:g}ZM0 {-y:g}V{y:g}"
    path += f"M0 {-radius}A1 1 0 0 0 0 {radius}A1 1 0 0 0 0 {-radius}"
    for side in (-1, 1):
        for depth, half in (
            (PENALTY_AREA_DEPTH_M, PENALTY_AREA_HALF_WIDTH_M),
            (GOAL_AREA_DEPTH_M, GOAL_AREA_HALF_WIDTH_M),
            (-_GOAL_DEPTH_M, GOAL_HALF_WIDTH_M),
        ):
            path += f"M{side * x:g} {-half}h{-side * depth}V{half}h{side * depth}"
        path += f"M{side * (x - PENALTY_AREA_DEPTH_M):g} {-arc:.2f}"
        path += f"a{radius} {radius} 0 0 {int(side < 0)} 0 {2 * arc:.2f}"
    return path
