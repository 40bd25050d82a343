"""What a bone's name says about it. Words that rigs disagree on (leg, arm, shoulder) name no joint."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache

from .body import Side
from .words import Vocabulary, words


class Region(Enum):
    LEG = auto()
    ARM = auto()
    HIPS = auto()
    HEAD = auto()
    WING = auto()
    ACCESSORY = auto()
    """Hair, clothes, tails, ears and props."""
    HELPER = auto()
    """IK targets, poles and the like, which are not the body."""


class JointName(Enum):
    GIRDLE = auto()
    UPPER = auto()
    LOWER = auto()
    END = auto()
    TIP = auto()
    TWIST = auto()
    MARKER = auto()
    """A leaf that only shows where its parent ends."""


_PARTS: Vocabulary[tuple[Region | None, JointName | None]] = Vocabulary(
    {
        (Region.LEG, None): "leg legs hindleg backleg foreleg frontleg 足 腿 脚 腳",
        (Region.LEG, JointName.GIRDLE): "hipjoint buttock 腰キャンセル",
        (Region.LEG, JointName.UPPER): "thigh upleg upperleg legupper femur 大腿 太もも 太腿",
        (Region.LEG, JointName.LOWER): "shin calf knee lowleg lowerleg leglower tibia ひざ 膝 すね 小腿",
        (Region.LEG, JointName.END): "foot ankle hock forefoot 足首 踝 脚踝 脚掌 腳掌",
        (Region.LEG, JointName.TIP): "toe toes toebase ball つま先 足先 趾 脚趾 腳趾 脚尖",
        (Region.ARM, None): "arm shoulder 腕 臂 手臂",
        (Region.ARM, JointName.GIRDLE): "clavicle collar collarbone scapula 肩 锁骨 鎖骨",
        (Region.ARM, JointName.UPPER): "upperarm uparm armupper shldr humerus 上臂 大臂 上腕",
        (
            Region.ARM,
            JointName.LOWER,
        ): "forearm lowerarm lowarm armlower elbow ulna ひじ 肘 前臂 小臂 下臂 前腕",
        (Region.ARM, JointName.END): "hand wrist 手 手首 手腕 手掌",
        (Region.HIPS, None): "hips hip pelvis 下半身 腰 臀 骨盆 盆骨 髋",
        (Region.HEAD, None): "head skull 頭 头",
        (Region.WING, None): "wing wings 翼 翅 羽",
        (Region.ACCESSORY, None): (
            "tail hair ponytail pigtail twintail braid skirt dress coat cape cloak cloth scarf ribbon sleeve "
            "belt ear antenna horn breast bust feather sword shield weapon sheath prop "
            "尾 しっぽ 髪 髮 发 头发 頭髪 スカート 裙 マント 披风 袖 耳 リボン"
        ),
        (Region.HELPER, None): "ik pole target",
        (None, JointName.TWIST): "twist roll 捩 扭",
        (None, JointName.MARKER): "end nub leaf top 先",
    }
)
_SIDES = Vocabulary({Side.LEFT: "l left lf lt fl bl hl 左", Side.RIGHT: "r right rf rt fr br hr 右"})
_TAILS = Vocabulary({True: "tail 尾 しっぽ"})
_NECKS = Vocabulary({True: "neck 首 脖子 颈"})
_GLUED_SIDE = re.compile("(left|right)", re.IGNORECASE)
_NAMESPACE = re.compile(r"^(.*:|mixamorig\d*_?|Bip\d+[ _])")
_OVERRIDING = (Region.HELPER, Region.ACCESSORY, Region.WING)


@dataclass(frozen=True)
class Hint:
    region: Region | None
    joint: JointName | None
    side: Side | None
    helps: Region | None
    """For a helper, the region that it serves."""


@lru_cache(maxsize=4096)
def hint(name: str) -> Hint:
    """Reads a bone's name, less any namespace. What the name does not say is None."""
    name = _GLUED_SIDE.sub(r"_\1_", name.rpartition(":")[2])
    parts, _ = _PARTS.read(name)
    sides, _ = _SIDES.read(name)
    regions = [region for region, _ in parts if region]
    joints = [joint for _, joint in parts if joint]
    region = next((found for found in _OVERRIDING if found in regions), regions[-1] if regions else None)
    joint = JointName.TWIST if JointName.TWIST in joints else joints[-1] if joints else None
    served = [found for found in regions if region == Region.HELPER != found]
    return Hint(region, joint, sides[0] if sides else None, served[-1] if served else None)


def is_neck(name: str) -> bool:
    return bool(_NECKS.read(name)[0])


def is_tail(name: str) -> bool:
    return bool(_TAILS.read(name)[0])


@lru_cache(maxsize=4096)
def plain_name(name: str) -> str:
    """What is left without a namespace such as `mixamorig7:`, case and punctuation."""
    return " ".join(words(_NAMESPACE.sub("", name))) or name
