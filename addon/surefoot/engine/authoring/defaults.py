"""The controller that Set Up Character builds from the clips it finds."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from ..model.conditions import Condition, Subject, Test
from ..model.controller import MOVE, RUN, Input
from ..model.crowds import STRIKE, HitSettings
from ..model.jump import AirLoop, Jump, Leap
from ..model.machines import Machine, State, Transition
from ..model.skills import ANY_TYPE, Event, Repeat, Skill, SkillKind
from .clip_names import Role

LOWER_BODY, UPPER_BODY = "Lower Body", "Upper Body"
LOCOMOTION = "Locomotion"
SKILL_SLOTS = tuple(f"skill_{number}" for number in range(7))
INPUTS = tuple(Input(name) for name in ("jump", "attack", "hit", "die", "equip", *SKILL_SLOTS))

ON_FOOT = ("idle", "walk", "run")
IN_AIR = ("jump", "fall")
OF_ARMS = ("attack", "skin", "gesture")
"""Types that go on beside whatever the legs do."""
EVERYTHING = (ANY_TYPE,)
STRIKES = (Event(STRIKE, 0.35, hit=HitSettings(enabled=True)),)


def default_skills(
    clips: dict[Role, str],
    spare: Sequence[str],
    jump_height: float,
    held: Collection[Role] = (),
    has_legs: bool = True,
) -> tuple[Skill, ...]:
    """The clips of the `held` roles are no cycles, so in the air they keep their last pose."""

    def air_loop(role: Role) -> AirLoop:
        return AirLoop.HOLD if role in held else AirLoop.LOOP

    def clip(*relatives: Role) -> str:
        return next((clips[role] for role in relatives if role in clips), "")

    gaits = LOCOMOTION if clip(Role.WALK, Role.RUN, Role.SPRINT) else ""
    loop = Skill(repeat=Repeat.LOOP, fade=0.2, overlaps=OF_ARMS, interrupts=ON_FOOT)
    in_air = Skill(overlaps=OF_ARMS, interrupts=(*ON_FOOT, *IN_AIR))
    of_arms = Skill(
        priority=10, overlaps=(*ON_FOOT, *IN_AIR), moving_layers=(UPPER_BODY,), locks_layers=(UPPER_BODY,)
    )
    rooted = Skill(move_factor=0.0, turn_factor=0.0)
    phases = clip(Role.JUMP_START), clip(Role.JUMP_AIR), clip(Role.JUMP_LAND)
    jump = Jump(Leap(height=jump_height), *phases, whole="" if all(phases) else clip(Role.JUMP_WHOLE))
    jump = replace(jump, running=clip(Role.JUMP_RUNNING), roll="roll" if Role.ROLL in clips else "")
    jump = replace(jump, air_loop=air_loop(Role.JUMP_AIR))
    skills = [
        replace(loop, name="idle", types=("idle",), clip=clip(Role.IDLE)),
        replace(
            loop, name="walk", types=("walk",), motion="" if has_legs and Role.WALK not in clips else gaits
        ),
        replace(loop, name="run", types=("run",), motion=gaits),
        replace(
            in_air, name="jump", types=("jump",), kind=SkillKind.JUMP, input="jump", priority=30, jump=jump
        ),
        Skill(
            name="fall",
            extends="jump",
            kind=SkillKind.FALL,
            types=("fall",),
            priority=5,
            jump=Jump(air=clip(Role.FALL), air_loop=air_loop(Role.FALL)),
            own=("air_loop",) if Role.FALL in clips and Role.JUMP_AIR in held else (),
        ),
        replace(
            of_arms, name="attack", types=("attack",), clip=clip(Role.ATTACK), input="attack", events=STRIKES
        ),
        replace(
            of_arms, name="equip", types=("skin",), clip=clip(Role.EQUIP), input="equip", layers=(UPPER_BODY,)
        ),
        replace(rooted, name="hit", types=("hurt",), clip=clip(Role.HIT), priority=40, fade=0.1),
        replace(
            rooted,
            name="die",
            types=("dead",),
            clip=clip(Role.DEATH, Role.HIT, Role.IDLE),
            priority=60,
            repeat=Repeat.HOLD,
            forced=True,
            fatal=True,
        ),
    ]
    move = replace(rooted, types=("move",), priority=20, interrupts=(*ON_FOOT, *IN_AIR, *OF_ARMS))
    on_ground = (Condition(Subject.GROUNDED),)
    if Role.ROLL in clips:
        skills.append(replace(move, name="roll", clip=clips[Role.ROLL], conditions=on_ground))
    for slot, name in zip(SKILL_SLOTS, spare, strict=False):
        skills.append(replace(move, name=slot, input=slot, clip=name, conditions=on_ground))
    return tuple(skills)


def default_machines() -> tuple[Machine, ...]:
    moving, still = Condition(name=MOVE), Condition(name=MOVE, test=Test.OFF)
    running, walking = Condition(name=RUN), Condition(name=RUN, test=Test.OFF)
    finished = Condition(Subject.SKILL_FINISHED)
    falling = Condition(Subject.TIME_IN_AIR, test=Test.ABOVE, value=0.05)
    standing, passing = ("alive", "standing"), ("alive", "passing")
    body = Machine(
        "Body",
        (
            State("IDLE", "idle", standing),
            State("MOVE", "walk", standing),
            State("RUN", "run", standing),
            State("JUMP", "jump", passing),
            State("FALL", "fall", passing),
            State("HIT", "hit", passing),
            State("DEAD", "die"),
        ),
        (
            Transition("", "DEAD", (Condition(Subject.PRESSED, "die"),)),
            Transition("alive", "HIT", (Condition(Subject.PRESSED, "hit"),), fade=0.1),
            Transition("standing", "FALL", (falling,), fade=0.25),
            Transition("standing", "IDLE", (still,), fade=0.25),
            Transition("standing", "RUN", (moving, running), fade=0.2),
            Transition("standing", "MOVE", (moving, walking), fade=0.2),
            Transition("passing", "FALL", (finished, falling), fade=0.25),
            Transition("passing", "IDLE", (finished, still), fade=0.2),
            Transition("passing", "RUN", (finished, running), fade=0.2),
            Transition("passing", "MOVE", (finished,), fade=0.2),
        ),
    )
    arms = Machine(
        "Arms",
        (State("READY"), State("ATTACK", "attack"), State("EQUIP", "equip")),
        (Transition("", "READY", (finished,)),),
    )
    return body, arms


def placed_clip(clip: str, layer: str) -> Skill:
    """What Play Clip Here runs. It wins over all but death; on one layer, it leaves the legs to go on."""
    skill = Skill(name=clip, clip=clip, interrupts=EVERYTHING, locks_layers=EVERYTHING)
    if layer:
        return replace(skill, types=("gesture",), layers=(layer,), overlaps=(*ON_FOOT, *IN_AIR))
    return replace(skill, types=("clip",), priority=25, move_factor=0.0, turn_factor=0.0)
