"""The mannequin's surface: rigid shells, ball joints, a waist that bends, and shoes."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from ..engine.maths import rotations
from ..engine.maths.arrays import UP, Array, ease
from . import bones
from .shapes import MeshBuilder, ball, loft

LENGTHWISE = np.array([[1.0, 0.0, 0.0], [0.0, 0.0, 1.0], [0.0, 1.0, 0.0]])
"""Lays a loft along Y, so that its depth is its height."""


@dataclass(frozen=True)
class Piece:
    shape: MeshBuilder
    finish: str
    weights: dict[str, Array]
    """By bone, one for each point."""


@cache
def pieces() -> tuple[Piece, ...]:
    spread = rotations.to_matrix(bones.ARM_SPREAD)
    limbs = [Piece(p.shape.turned(spread).moved(bones.SHOULDER), p.finish, p.weights) for p in _hanging_arm()]
    limbs += [Piece(p.shape.moved(bones.HIP * (1, 0, 0)), p.finish, p.weights) for p in _leg() + _shoe()]
    return (*_torso(), *_head(), *(_on_side(piece, side) for side in bones.SIDES for piece in limbs))


def _rigid(bone: str, finish: str, shape: MeshBuilder) -> Piece:
    return Piece(shape, finish, {bone: np.ones(len(shape.points))})


def _bending(finish: str, shape: MeshBuilder, axis: int, **places: float) -> Piece:
    """Each bone holds the shape at its place along `axis`, in rising order, and fades out to the next."""
    along = shape.points[:, axis]
    shares = (ease(np.interp(along, list(places.values()), own)) for own in np.eye(len(places)))
    return Piece(shape, finish, dict(zip(places, shares, strict=True)))


def _on_side(piece: Piece, side: str) -> Piece:
    shape = piece.shape.turned(np.diag([bones.SIDES[side], 1.0, 1.0]))
    return Piece(shape, piece.finish, {f"{bone}.{side}": share for bone, share in piece.weights.items()})


def _torso() -> list[Piece]:
    pelvis = loft(
        (0.865, 0.035, 0.055, 0.005),
        (0.925, 0.085, 0.100, 0.010),
        (0.995, 0.172, 0.112, 0.010),
        (1.060, 0.142, 0.096, 0.002),
        (1.078, 0.130, 0.090, 0.000),
        squareness=2.3,
    )
    waist = loft((1.03, 0.125, 0.085, 0.0), (1.13, 0.104, 0.076, -0.004), (1.27, 0.125, 0.085, -0.004))
    ribs = loft(
        (1.175, 0.118, 0.088, -0.004),
        (1.200, 0.132, 0.098, -0.005),
        (1.310, 0.163, 0.122, -0.012),
        (1.410, 0.184, 0.116, -0.006),
        (1.475, 0.178, 0.078, 0.006),
        (1.512, 0.070, 0.052, 0.010),
        squareness=2.4,
    )
    badge = loft((-0.135, 0.026, 0.026, 0.0), (-0.128, 0.028, 0.028, 0.0), (-0.1, 0.028, 0.028, 0.0))
    return [
        _rigid("hips", "Shell", pelvis),
        _bending("Joint", waist, 2, hips=1.04, spine=1.13, chest=1.22),
        _bending("Shell", ribs, 2, chest=1.2, upper_chest=1.38),
        _rigid("upper_chest", "Trim", badge.turned(LENGTHWISE).moved((0.0, 0.005, 1.355))),
    ]


def _head() -> list[Piece]:
    neck = loft((1.47, 0.052, 0.050, 0.010), (1.54, 0.036, 0.038, 0.006), (1.63, 0.044, 0.046, 0.002))
    skull = loft(
        (1.558, 0.032, 0.030, -0.048),
        (1.595, 0.068, 0.076, -0.024),
        (1.670, 0.088, 0.106, -0.008),
        (1.748, 0.090, 0.108, -0.002),
        (1.792, 0.056, 0.068, 0.000),
        (1.802, 0.024, 0.030, 0.000),
        squareness=2.15,
    )
    visor = loft(
        (1.655, 0.074, 0.064, -0.046),
        (1.668, 0.086, 0.074, -0.047),
        (1.718, 0.090, 0.076, -0.046),
        (1.732, 0.078, 0.066, -0.044),
        squareness=2.3,
    )
    return [_rigid("neck", "Joint", neck), _rigid("head", "Trim", skull), _rigid("head", "Visor", visor)]


def _hanging_arm() -> list[Piece]:
    """The left one, from a shoulder at the origin."""
    upper = loft(
        (-0.278, 0.034, 0.036, 0.0),
        (-0.240, 0.039, 0.042, 0.0),
        (-0.150, 0.048, 0.055, -0.002),
        (-0.060, 0.057, 0.058, 0.0),
        (-0.022, 0.054, 0.056, 0.0),
    )
    lower = loft(
        (-0.540, 0.024, 0.027, 0.0),
        (-0.490, 0.027, 0.031, 0.0),
        (-0.375, 0.046, 0.049, 0.0),
        (-0.312, 0.036, 0.038, 0.0),
    )
    mitten = loft(
        (-0.735, 0.011, 0.028, 0.0),
        (-0.690, 0.015, 0.044, 0.0),
        (-0.625, 0.022, 0.047, 0.0),
        (-0.568, 0.019, 0.027, 0.0),
        squareness=2.6,
    )
    mitten.points[:, 0] -= 3.2 * np.minimum(mitten.points[:, 2] + 0.63, 0.0) ** 2  # Relaxed fingers curl.
    thumb = loft((-0.085, 0.010, 0.011, -0.036), (-0.045, 0.014, 0.015, -0.032), (0.0, 0.017, 0.018, 0.0))
    return [
        _rigid("upper_arm", "Joint", ball(0.057)),
        _rigid("upper_arm", "Shell", upper),
        _rigid("forearm", "Joint", ball(0.037).moved((0.0, 0.0, -bones.ELBOW_DROP))),
        _rigid("forearm", "Shell", lower),
        _rigid("hand", "Joint", ball(0.025).moved((0.0, 0.0, -bones.WRIST_DROP))),
        _rigid("hand", "Trim", mitten),
        _rigid("hand", "Trim", thumb.moved((-0.01, -0.02, -0.585))),
    ]


def _leg() -> list[Piece]:
    thigh = loft(
        (0.535, 0.048, 0.051, -0.014),
        (0.590, 0.057, 0.061, -0.015),
        (0.740, 0.079, 0.088, -0.012),
        (0.860, 0.084, 0.090, -0.002),
        (0.905, 0.074, 0.078, 0.0),
    )
    shin = loft(
        (0.120, 0.032, 0.034, 0.0),
        (0.200, 0.034, 0.038, 0.001),
        (0.370, 0.062, 0.070, 0.008),
        (0.450, 0.053, 0.056, -0.007),
        (0.486, 0.046, 0.048, -0.013),
    )
    hip, knee, ankle = np.multiply([bones.HIP, bones.KNEE, bones.ANKLE], (0, 1, 1))
    return [
        _rigid("thigh", "Joint", ball(0.074).moved(hip)),
        _rigid("thigh", "Shell", thigh),
        _rigid("shin", "Joint", ball(0.051).moved(knee)),
        _rigid("shin", "Shell", shin),
        _rigid("foot", "Joint", ball(0.037).moved(ankle + 0.008 * UP)),
    ]


def _shoe() -> list[Piece]:
    upper = loft(
        (-0.213, 0.028, 0.016, 0.026),
        (-0.175, 0.050, 0.024, 0.031),
        (-0.115, 0.052, 0.028, 0.035),
        (-0.040, 0.045, 0.050, 0.056),
        (0.030, 0.044, 0.043, 0.049),
        (0.064, 0.032, 0.036, 0.044),
        squareness=2.7,
    )
    widths = ((-0.218, 0.03), (-0.18, 0.053), (-0.12, 0.056), (-0.04, 0.045), (0.035, 0.047), (0.067, 0.034))
    sole = loft(*((along, wide, 0.011, 0.011) for along, wide in widths), squareness=5.0)
    crease = {"toe": bones.BALL[1] - 0.015, "foot": bones.BALL[1] + 0.025}
    return [
        _bending("Trim", upper.turned(LENGTHWISE), 1, **crease),
        _bending("Joint", sole.turned(LENGTHWISE), 1, **crease),
    ]
