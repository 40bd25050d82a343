"""FABRIK: the chain is pulled to the target by its tip, then back by its root. It keeps its shape well."""

import numpy as np

from ..maths import rotations
from ..maths.arrays import Array, length, unit
from .chains import Linkage, repeat

SWEEPS = 24


def solve_fabrik(linkage: Linkage, angles: Array, sweeps: int = SWEEPS) -> Array:
    """For one chain with one goal. A straight chain that points at its target stays straight."""
    return repeat(_sweep, linkage, angles, sweeps)


def _sweep(linkage: Linkage, angles: Array) -> Array:
    placed, angles = linkage.place(angles), angles.copy()
    bones = np.diff(np.concatenate([linkage.heads, linkage.tips], axis=1), axis=1)
    pulled = [linkage.targets[:, 0]]
    for joint in range(len(linkage.parents) - 1, 0, -1):
        pulled.insert(0, pulled[0] + unit(placed.heads[:, joint] - pulled[0]) * length(bones[:, [joint]]))

    head, inherited = linkage.heads[:, 0], rotations.IDENTITY
    for joint, toward in enumerate(pulled):
        turn = placed.turns[:, joint]
        aim = rotations.between(rotations.rotate(turn, bones[:, joint]), toward - head)
        angles[:, joint], inherited = linkage.bend(joint, inherited, rotations.multiply(aim, turn))
        head = head + rotations.rotate(inherited, bones[:, joint])
    return angles
