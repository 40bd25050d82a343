"""One way to run any solver: on target, within limits, and smooth from frame to frame."""

import numpy as np

from ..maths.arrays import Array, blurred
from ..model.pins import Solver
from .ccd import solve_ccd
from .chains import Linkage, Solve
from .fabrik import solve_fabrik
from .jacobian import solve_jacobian
from .two_bone import solve_limb

HIT = 2e-4
"""In chain lengths: a tip this near to its target is on it."""
RESTARTS = 12
RESTART_GAIN = 0.01
"""A restart that closes in more slowly is given up, as most are for targets that limits keep out of reach."""


SOLVERS: dict[Solver, Solve] = {
    Solver.TWO_BONE: solve_limb,
    Solver.CCD: solve_ccd,
    Solver.FABRIK: solve_fabrik,
    Solver.JACOBIAN: solve_jacobian,
}
SLIGHTEST_BEND = 0.1
"""Radians, for the first restart."""


def solve(linkage: Linkage, solver: Solve, smoothing: int = 0) -> Array:
    """The angles for every frame. A target out of reach is approached as far as the limits allow.

    `solver` shapes the chain, and least squares closes the gap that it leaves near full stretch or at a
    limit. The change to the pose is evened out over ±`smoothing` frames, with the tips kept on target.
    """
    start = linkage.start()
    angles = _restarted(linkage, solve_jacobian(linkage, solver(linkage, start)))
    if not smoothing:
        return angles
    smooth = solve_jacobian(linkage, linkage.limit.held(start + blurred(angles - start, smoothing)))
    lost = (linkage.miss(smooth) > HIT) & (linkage.miss(angles) <= HIT)
    return np.where(lost[:, None, None], angles, smooth)


def _restarted(linkage: Linkage, angles: Array) -> Array:
    """Frees chains that are stuck, straight or against a limit, by starting from ever deeper bends."""
    gaps = np.linalg.norm(linkage.targets - linkage.heads[:, :1], axis=-1) * (linkage.strengths > 0.0)
    frames = np.flatnonzero((linkage.miss(angles) > HIT) & (gaps.max(axis=1) < linkage.size))
    bends = np.random.default_rng(0).uniform(-1.0, 1.0, (RESTARTS, *angles.shape[1:]))
    for size, bend in zip(np.geomspace(SLIGHTEST_BEND, np.pi, RESTARTS // 2).repeat(2), bends, strict=True):
        if not len(frames):
            break
        part = linkage[frames]
        tried = solve_jacobian(part, part.limit.held(angles[frames] + size * bend), RESTART_GAIN)
        hit = part.miss(tried) <= HIT
        angles[frames[hit]], frames = tried[hit], frames[~hit]
    return angles
