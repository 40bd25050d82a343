"""Steps the tip of one spring bone, on plain floats: each step depends on the last, so arrays are no help."""

from collections.abc import Iterable, Sequence
from math import hypot

PUSHES = 4
"""Tries at getting a tip out of colliders that overlap."""

Swing = tuple[float, float, float, float, float, float]
"""Where a bone's tip is, and where it was a step before."""
Capsule = tuple[list[list[float]], float]
"""On each step its start, the way to its end and one over that's square; and its radius."""
Row = tuple[int, Sequence[Capsule], float, float, float, float, float, float, float]
"""A step's number, the capsules that are near, and the bone's head, the pull on its tip and its length."""


def swing_tip(rows: Iterable[Row], swing: Swing, keep: float, tips: list[float]) -> Swing:
    """Adds each step's x, y and z to `tips`. `keep` is the share of its speed that drag leaves."""
    x, y, z, px, py, pz = swing
    for step, near, hx, hy, hz, fx, fy, fz, reach in rows:
        dx = x + (x - px) * keep + fx - hx
        dy = y + (y - py) * keep + fy - hy
        dz = z + (z - pz) * keep + fz - hz
        px, py, pz = x, y, z
        scale = reach / (hypot(dx, dy, dz) or 1.0)
        x, y, z = hx + dx * scale, hy + dy * scale, hz + dz * scale
        pushes = PUSHES if near else 0
        while pushes:
            left, pushes = pushes - 1, 0
            for axis, radius in near:
                sx, sy, sz, ax, ay, az, inverse = axis[step]
                dx, dy, dz = x - sx, y - sy, z - sz
                if (share := (dx * ax + dy * ay + dz * az) * inverse) >= 1.0:
                    dx, dy, dz = dx - ax, dy - ay, dz - az
                elif share > 0.0:
                    dx, dy, dz = dx - ax * share, dy - ay * share, dz - az * share
                if 0.0 < (gap := hypot(dx, dy, dz)) < 0.999 * radius:
                    out, pushes = radius / gap - 1.0, left
                    dx, dy, dz = x + dx * out - hx, y + dy * out - hy, z + dz * out - hz
                    scale = reach / (hypot(dx, dy, dz) or 1.0)
                    x, y, z = hx + dx * scale, hy + dy * scale, hz + dz * scale
        tips += x, y, z
    return x, y, z, px, py, pz
