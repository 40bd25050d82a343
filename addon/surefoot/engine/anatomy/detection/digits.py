"""Finds the fingers of a hand, by their names or else by where they lie."""

from enum import IntEnum

import numpy as np

from ...maths.arrays import length
from ..bone_names import JointName, Region
from ..words import Vocabulary
from .stick_figure import StickFigure

_PALM_START = 0.75
"""Of a palm bone's length: how far from the wrist it may start."""


class Digit(IntEnum):
    THUMB = 0
    INDEX = 1
    MIDDLE = 2
    RING = 3
    LITTLE = 4


_DIGITS = Vocabulary(
    {
        Digit.THUMB: "thumb 親指 拇指",
        Digit.INDEX: "index pointer 人指 人差指 人差し指 食指",
        Digit.MIDDLE: "middle mid 中指",
        Digit.RING: "ring 薬指 无名指 無名指",
        Digit.LITTLE: "pinky pinkie little small 小指",
    }
)
_IS_PALM = Vocabulary({True: "metacarpal carpal palm fingerbase inhand", False: "finger fingers digit 指"})
_PHALANGES = 3


def names_digit(name: str) -> bool:
    return bool(_DIGITS.read(name)[0] or _IS_PALM.read(name)[0])


def palms_of(figure: StickFigure, hand: int) -> list[int]:
    """The hand; and on an arm that has no hand bone, the other palm bones that start at the wrist."""
    beside = [bone for bone in _flesh(figure, figure.parent(hand)) if bone != hand and figure.children(bone)]
    return [hand, *(bone for bone in beside if figure.coincide(bone, hand))]


def find_digits(figure: StickFigure, hand: int) -> dict[Digit, list[int]]:
    """Each finger's bones from its knuckle on, without palm bones or the marker at its tip."""
    chains = [chain for branch in _branches(figure, hand) if (chain := _phalanges(figure, hand, branch))]
    named = {digit: chain for chain in chains for digit in _DIGITS.read(figure.name(chain[0]))[0][-1:]}
    if len(named) >= min(len(chains), 2) and len(named) >= len(chains) - 1:
        return named
    fingers = [chain for chain in chains if len(chain) > 1 or names_digit(figure.name(chain[0]))]
    return _by_position(figure, hand, sorted(fingers, key=len, reverse=True)[: len(Digit)]) or named


def _branches(figure: StickFigure, hand: int) -> list[list[int]]:
    """The ways from the hand to each fingertip, from where they last part."""
    palms = palms_of(figure, hand)
    beside = [bone for bone in _flesh(figure, figure.parent(hand)) if bone not in palms]
    found, waiting = [], [[child] for palm in palms for child in _flesh(figure, palm)]
    waiting += [[bone] for bone in beside if Digit.THUMB in _DIGITS.read(figure.name(bone))[0]]
    for chain in waiting:
        children = _flesh(figure, chain[-1])
        long = [child for child in children if figure.children(child)]
        if len(long) > 1 or (len(children) > 1 and not long):
            waiting += [[child] for child in children]
        elif children:
            waiting.append(chain + (long or children))
        else:
            found.append(chain)
    return found


def _flesh(figure: StickFigure, bone: int) -> list[int]:
    attached = (Region.ACCESSORY, Region.HELPER)
    return [child for child in figure.children(bone) if figure.hint(child).region not in attached]


def _phalanges(figure: StickFigure, hand: int, chain: list[int]) -> list[int]:
    chain = [bone for bone in chain if figure.hint(bone).joint != JointName.MARKER]
    if not chain or Digit.THUMB in _DIGITS.read(figure.name(chain[-1]))[0]:
        return chain[:_PHALANGES]
    chain = [bone for bone in chain if True not in _IS_PALM.read(figure.name(bone))[0]]
    # A palm bone starts nearer to the wrist than to the knuckle.
    if len(chain) > _PHALANGES and figure.distance(chain[0], hand) < _PALM_START * figure.distance(
        *chain[:2]
    ):
        chain = chain[1:]
    return chain[:_PHALANGES]


def _by_position(figure: StickFigure, hand: int, chains: list[list[int]]) -> dict[Digit, list[int]]:
    """The thumb starts nearest to the wrist, and the fingers are in a row that leads away from it."""
    if len(chains) < 2:
        return {Digit.INDEX: chains[0]} if chains and names_digit(figure.name(chains[0][0])) else {}
    thumb, *fingers = sorted(chains, key=lambda chain: figure.distance(chain[0], hand))
    knuckles = figure.heads[[finger[0] for finger in fingers]]
    gaps = length(knuckles[:, None] - knuckles)
    edges = divmod(int(gaps.argmax()), len(fingers))
    first = min(edges, key=lambda edge: figure.distance(fingers[edge][0], thumb[-1]))
    places = np.linspace(Digit.INDEX, Digit.LITTLE, len(fingers)).round().astype(int).tolist()
    row = {Digit(place): fingers[n] for place, n in zip(places, np.argsort(gaps[first]), strict=True)}
    return {Digit.THUMB: thumb, **row}
