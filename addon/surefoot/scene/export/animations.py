"""The controller's clips and the bakes of its takes, as poses with their events and foot contacts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...engine.anatomy.rig import Rig
from ...engine.clips.contacts import still_contacts
from ...engine.clips.in_place import LEVEL
from ...engine.export.names import game_names
from ...engine.export.travel import find_travel
from ...engine.maths.arrays import Array, length, stretches
from ...engine.maths.placement import Placement
from ...engine.model.jump import AirLoop
from ...engine.model.skills import Repeat, Skill, SkillKind
from ...engine.pose.clip import Clip
from ...engine.pose.kinematics import Joints
from ...engine.pose.poses import Poses, compose
from ...engine.runtime.blend_player import lone_clip
from ...engine.runtime.character import Character
from ...engine.runtime.report import report_from_text
from ...engine.runtime.trace import LogKind
from ...engine.schema import Link, linked
from ..actions.slots import frame_span
from ..character.sessions import Session
from ..character.setup import fitting_actions
from ..data.store import SurefootRecord, store_of
from ..nla import playing_actions
from ..retarget.retargeting import ORIGIN
from .playback import played

PHASES = ("take_off", "air", "landing")


@dataclass(frozen=True, eq=False)
class GameAnimation:
    name: str
    source: str
    """The action that it is made from."""
    kind: str
    loop: bool
    length: float
    joints: Joints
    """Of every bone on each frame, in character space and in place."""
    poses: Poses
    """The rig's own channels and its shape keys."""
    travel: Placement
    """Where the character is on each frame."""
    contacts: Array
    """[frame, leg]"""
    events: list[tuple[float, str, str]]
    """(seconds, skill, name)"""
    frames: Array | None = None
    """The scene's, for a take that is on the timeline. Its `poses` are in the world."""

    def to_json(self, figure: Rig, scale: float) -> dict[str, Any]:
        times = np.linspace(0.0, self.length, len(self.poses)).round(5).tolist()
        steps = np.diff(self.travel.position * LEVEL, axis=0)
        return {
            "name": self.name,
            "source": self.source,
            "kind": self.kind,
            "length": times[-1],
            "loop": self.loop,
            "speed": round(scale * float(length(steps).sum()) / self.length, 5),
            "events": [
                {"time": round(time, 5), "name": name, "skill": skill} for time, skill, name in self.events
            ],
            "contacts": [
                {"foot": figure.skeleton.bones[leg.end].name, "start": times[first], "end": times[last - 1]}
                for leg, flags in zip(figure.legs, self.contacts.T, strict=True)
                for first, last in stretches(flags)
            ],
        }


def gather(session: Session, rate: int) -> tuple[list[GameAnimation], list[str]]:
    """At `rate` frames a second, each stretched to a whole number of frames; and notes on their names."""
    character, rig = session.bound.character, session.rig
    clips, takes = linked(character.controller, Link.ACTION), [r for r in store_of(rig).takes if r.bake]
    # What has just been retargeted is meant too, and so is a capture's only motion.
    playing = playing_actions(rig)
    shown = [action for action in fitting_actions(rig) if action in playing]
    clips += [action.name_full for action in shown if action.get(ORIGIN) or not (clips or takes)]
    found = [_clip(character, name, rate) for name in dict.fromkeys(clips)]
    found += _made_clips(character, rate)
    found += [_take(session, record, rate) for record in takes]
    names, notes = game_names([(entry.name, entry.loop) for entry in found])
    return [replace(entry, name=name) for entry, name in zip(found, names, strict=True)], notes


def _times(duration: float, rate: int) -> tuple[Array, float]:
    """The source's time for each frame, and the exported length: at least one frame."""
    steps = max(round(duration * rate), 1)
    return np.linspace(0.0, duration, steps + 1), steps / rate


def _clip(character: Character, name: str, rate: int) -> GameAnimation:
    controller, skills = character.controller, character.skills.values()
    names = {name, *(note.clip for note in controller.clips if note.upper == name)}
    motions = {motion.name for motion in controller.motions if names & set(linked(motion, Link.ACTION))}
    players = [
        skill
        for skill in skills
        if skill.kind is SkillKind.CLIP and (skill.motion in motions if skill.motion else skill.clip in names)
    ]
    cyclic = bool(motions) or any(skill.repeat is Repeat.LOOP for skill in players)
    hovers = any(skill.jump.air in names and skill.jump.air_loop is AirLoop.LOOP for skill in skills)
    clip = character.library.clip(name, cyclic)
    return _sampled(character.rig, clip, rate, name, cyclic or hovers, players)


def _made_clips(character: Character, rate: int) -> Iterator[GameAnimation]:
    """The idle, the gaits and the phases of jumps that no action stands for, named after their skills."""
    library, jumps = character.library, set()

    def made(clip: Clip, name: str, skill: Skill, loop: bool) -> GameAnimation:
        animation = _sampled(character.rig, clip, rate, name, loop, [skill] * (skill.kind is SkillKind.CLIP))
        return replace(animation, source=skill.name, kind="made")

    for skill in character.skills.values() if character.rig.legs else ():
        jump, stands = skill.jump, skill.name == character.controller.idle
        if skill.kind is SkillKind.CLIP:
            if not skill.plays and (stands or lone_clip(skill)):
                yield made(library.clip(lone_clip(skill), cyclic=True), skill.name, skill, loop=True)
        elif (given := (jump.take_off, jump.air, jump.landing, jump.whole)) not in jumps:
            jumps.add(given)
            for phase in (phase for phase in PHASES if not getattr(jump, phase)):
                yield made(getattr(library.jump(jump), phase), f"{skill.name}_{phase}", skill, loop=False)


def _sampled(
    rig: Rig, clip: Clip, rate: int, name: str, loop: bool, players: Sequence[Skill]
) -> GameAnimation:
    times, seconds = _times(clip.duration, rate)
    path = np.array([clip.travelled(time) + time * clip.velocity for time in times])
    events = sorted((e.at * seconds, skill.name, e.name) for skill in players for e in skill.events)
    travel = Placement(path, np.array([clip.turned(time) for time in times]))
    poses, contacts = clip.posed(times), clip.contacts_at(times)
    joints = rig.kinematics(poses, range(len(rig.skeleton)))
    return GameAnimation(name, name, "clip", loop, seconds, joints, poses, travel, contacts, events)


def _take(session: Session, record: SurefootRecord, rate: int) -> GameAnimation:
    assert record.bake
    bound, figure = session.bound, session.bound.character.rig
    first, last = frame_span(record.bake)
    times, seconds = _times((last - first) / session.fps, rate)
    frames = first + times * session.fps
    poses, joints = played(bound, record.bake, frames)
    travel = find_travel(figure, joints, rate)
    back = np.linalg.inv(compose(travel.position, travel.rotation))
    clearance = figure.clearance(joints) - travel.position[:, 2:]
    contacts = still_contacts(figure.feet(joints), clearance, 1.0 / rate, figure.leg)
    report = report_from_text(record.report)
    contacts &= np.array([report.status(time).phase != "Air" for time in times])[:, None]
    stretch = seconds / (times[-1] or seconds)
    events = [(min(at * stretch, seconds), skill, name) for at, skill, name in report.entries(LogKind.EVENT)]
    return GameAnimation(
        record.take.name,
        record.bake.name,
        "take",
        False,
        seconds,
        {bone: back @ joint for bone, joint in joints.items()},
        poses,
        travel,
        contacts,
        events,
        frames if record.bake in playing_actions(session.rig) else None,
    )
