"""Prints how well routes are walked: every pair that Recast has judged, and seeded pairs with jumps."""

import math

import numpy as np
import pytest

from surefoot.engine.navigation.sharing import navigator_of

from ..navigation.levels import LEVELS, go_to, open_level, seeded_pairs, standing
from ..navigation.test_levels import Walked, jumped, walked

PAIRS = 200
ROOFS = 8.0
"""The height from which level-zdm2 is only the outside of its roof."""


def run():
    for name in LEVELS:
        on_foot(name)
    with_jumps()
    return []


def on_foot(name):
    rig, pairs = open_level(name)
    for pair in pairs:
        if not pair["reachable"]:
            with pytest.raises(RuntimeError, match="There is no route"):
                go_to(rig, pair["goal"], pair["start"], jumps=False)
    walks = np.array([walked(rig, pair) for pair in pairs if pair["reachable"]])
    print(f"{name}: {len(walks)} of {len(pairs)} pairs are walked, and the others refused")
    for label, row in (("median", np.median(walks, axis=0)), ("worst", walks.max(axis=0))):
        print(
            f"  {label}:",
            ", ".join(f"{field} {value:.4g}" for field, value in Walked(*row)._asdict().items()),
        )


def with_jumps():
    rig, pairs = open_level("zdm2")
    with standing(rig, pairs[0]["start"]) as agent:
        navigator = navigator_of(agent)
        for where, below in (("on all floors", math.inf), ("under the roof", ROOFS)):
            seeded = seeded_pairs(navigator, PAIRS, below=below)
            walkable = sum(navigator.route(*pair).complete for pair in seeded)
            jumps = [jumped(agent, *pair) for pair in seeded if navigator.route(*pair, True).complete]
            print(
                f"Of {PAIRS} pairs {where}, {walkable} connect on foot and {len(jumps)} with jumps. "
                f"All are completed, with {sum(jumps)} jumps"
            )
