"""Spells out what LuoYing has to be told, and Surefoot takes from clips and blend spaces."""

import math
from dataclasses import replace

from ...engine.clips.library import Library
from ...engine.jumps.effort import LONGEST_CROUCH, physique_of
from ...engine.maths.placement import FORWARD
from ...engine.model.controller import Controller
from ...engine.model.motions import nested
from ...engine.model.skills import Repeat, Skill, SkillKind, changed_skills
from ...engine.runtime.character import Character

USUAL_TIME = 1.0
"""Seconds, for a skill with no clip or just a pose: LuoYing ends one of no length at once."""


def spelt_out(character: Character, gravity: float) -> Controller:
    """With a clip and a time for every skill. Those that were imported stay as they came."""
    controller, library = character.controller, character.library

    def timed(skill: Skill) -> Skill:
        jump = skill.jump
        if skill.luoying:
            return skill
        if skill.kind is SkillKind.FALL:
            length = jump.air_time or library.jump(jump).air.duration
            fall = replace(skill, kind=SkillKind.CLIP, repeat=Repeat.LOOP, clip=jump.air)
            return replace(fall, duration=length or USUAL_TIME)
        if skill.kind is SkillKind.CLIP:
            name = _main_clip(skill, controller, library) if skill.motion else skill.clip
            length = skill.duration or (library.clip(name, skill.loops).duration if name else 0.0)
            return replace(skill, clip=name, duration=length or USUAL_TIME)
        clips = library.jump(jump)
        stretch = jump.take_off_time / clips.take_off.duration if clips.take_off.duration else 0.0
        launch = clips.lift * (stretch or 1.0) if jump.launch_at_lift else jump.launch_time
        crouching = 0.0
        if character.is_natural and jump.crouches_freely and gravity > 0.0:
            physique, speed = physique_of(library.rig, gravity), math.sqrt(2.0 * gravity * jump.leap.height)
            needed = min(physique.effort(speed * jump.leap.intensity).seconds, LONGEST_CROUCH)
            crouching = max(needed - launch, 0.0) if physique.room else 0.0
        jump = replace(
            jump,
            take_off_time=jump.take_off_time or clips.take_off.duration + crouching,
            air_time=jump.air_time or clips.air.duration,
            landing_time=jump.landing_time or clips.landing.duration,
            launch_time=launch + crouching,
        )
        return replace(skill, jump=jump)

    return replace(controller, skills=changed_skills(controller.skills, timed))


def _main_clip(skill: Skill, controller: Controller, library: Library) -> str:
    """Of its blend space: the one that goes forward most nearly at the skill's speed."""
    speeds = {"walk": controller.motor.walk_speed, "run": controller.motor.run_speed}
    wanted = FORWARD * next((speeds[name] for name in skill.types if name in speeds), 0.0)
    motions = nested({motion.name: motion for motion in controller.motions}, skill.motion)
    clips = [sample.clip for motion in motions for sample in motion.samples if sample.clip]
    return min(clips, key=lambda name: math.dist(library.clip(name, True).velocity, wanted), default="")
