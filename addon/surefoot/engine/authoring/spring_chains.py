"""Finds the chains of bones that look as if they should swing."""

from ..anatomy.body import Body
from ..anatomy.words import Vocabulary
from ..model.physics import SpringPreset
from ..pose.skeleton import OBJECT, Skeleton

NAMES = Vocabulary(
    {
        SpringPreset.TAIL: "tail tentacle trunk 尾 しっぽ 尻尾",
        SpringPreset.HAIR: "hair ponytail pigtail twintail braid bang bangs beard mane ear 髪 髮 头发 耳",
        SpringPreset.CLOTH: "cape cloak skirt dress scarf coat robe cloth ribbon sleeve "
        "スカート 裙 マント 披风 袖 リボン",
        SpringPreset.ANTENNA: "antenna antennae feather whisker",
    }
)
SHORTEST_NAMELESS = 3
"""Bones of a chain on the hips that is taken for a tail whatever its name."""


def spring_preset_for(bone: str) -> SpringPreset:
    return _named(bone) or SpringPreset.TAIL


def find_spring_chains(skeleton: Skeleton, body: Body) -> list[str]:
    """Their first bones. None carries a limb or the head, or is moved by a constraint."""
    limbs = (*body.legs, *body.arms)
    ends = [body.head, *(name for limb in limbs for name in (limb.lower or limb.upper, limb.end, limb.goal))]
    carriers = set(
        skeleton.with_ancestors([OBJECT, *(skeleton.index[name] for name in ends if name in skeleton.index)])
    )
    found: list[int] = []
    for number, bone in enumerate(skeleton.bones):
        if number in carriers or bone.constrained or set(skeleton.lineage(number)) & set(found):
            continue
        branch = skeleton.branch(number)
        is_line = len(branch) >= SHORTEST_NAMELESS and all(len(skeleton.children[one]) < 2 for one in branch)
        is_tail = is_line and bone.parent == skeleton.index.get(body.hips) and bool(body.legs)
        if (_named(bone.name) or is_tail) and any(skeleton.bones[one].deforms for one in branch):
            found.append(number)
    return [skeleton.bones[number].name for number in found]


def _named(bone: str) -> SpringPreset | None:
    return min(NAMES.read(bone)[0], key=list(SpringPreset).index, default=None)
