"""A Natural character steps whenever it moves or turns, whatever state its machines are in.

Idles, walks and runs all play one mix of a stance and a gait. The gait's share, and with it the length of
the steps, follows the speed; so a stop has braking steps, and a turn on the spot has small ones.
"""

import math
from functools import cached_property

import numpy as np

from ..anatomy.body import Side
from ..clips import made_gaits
from ..clock import TICK
from ..maths.arrays import TINY, length
from ..maths.placement import FORWARD
from ..model.controller import MOVE, TURN
from ..model.motions import Weights, nested
from ..model.skills import Repeat, Skill, SkillKind
from ..motor.state import MotorState
from .blend_player import BlendSpacePlayer
from .character import GAIT_TYPES, Character
from .skill_instance import SkillInstance
from .state import AgentState, StepState

STILL = 0.03
"""Legs a second."""
TURNING = 0.3
"""Radians a second."""
SWIVEL = math.radians(14.0)
"""The body turns this far over its feet before they step."""
SHORTEST = 0.42
"""The least share of the gait while the character steps."""
FULL_STRIDE, SHORTENING = 0.8, 0.6
"""Below that share of the walk speed, steps shorten with this power of the speed."""
COMING, GOING = 0.2, 0.4
"""Seconds in which the gait's share could rise from nothing to all, and fall back."""
BOTH_DOWN = 0.25
"""The phase at which the first foot is about to lift; the second is half a cycle later."""
SLIGHT_TURN, STAGGER = math.radians(60.0), 0.2
"""Below that turn, a foot that stands so many legs behind the other steps first."""
SETTLING = 0.12
"""Cycles: a step that ends sooner than this after the body has come to rest is followed by one more."""
BRISK = 1.05
"""Cycles a second, at least, through a start or a stop."""
TURN_PER_CYCLE, ARC_PER_CYCLE = math.radians(125.0), 1.2
"""The most that the body turns in a cycle, and the most legs by which that carries a foot round."""
HURRY_SECONDS = 0.08
EFFORT_SECONDS = 0.45
"""A runner who pushes harder than a walker can has the gait of the speed that this long of it would add."""
FADING = 0.6
"""Seconds for which a skill that has ended may still show."""
BREAKING_INTO_A_RUN = (1.35, 2.2)
"""Times the speed of the made walk."""


class Stepper:
    def __init__(self, character: Character, player: BlendSpacePlayer) -> None:
        self._character, self._library, self._player = character, character.library, player
        skills = [one for one in character.skills.values() if self._is_afoot(one)]
        self._walk, self._run = (
            next((one for one in skills if kind in one.types), None) for kind in GAIT_TYPES
        )
        self._walk_is_made = bool(character.rig.legs and self._walk and not self._walk.plays)

    def adopt(self, instance: SkillInstance, state: AgentState) -> Weights:
        """The mix with which a skill begins. A walk that a key asks for by name plays as it is."""
        skill, steps = instance.skill, state.steps
        if not self._is_afoot(skill) or (instance.key is not None and not self._is_idle(skill)):
            return instance.blend
        steps.afoot.append(instance)
        if not self._is_idle(skill):
            steps.walker = instance
        elif stance := self._split(instance.blend)[1]:
            steps.stance = stance
        if not state.tick and (speed := state.motor.ground_speed) > self._still:
            steps.share, steps.until = self._share_at(speed), math.inf
        return self._mix(instance, state)

    def step(self, before: MotorState, state: AgentState) -> None:
        steps, share = state.steps, state.steps.share
        self._watch(before, state)
        if len(steps.afoot) > 1:
            steps.afoot = [one for one in steps.afoot if self._may_show(one, state)]
        is_stepping = share or steps.share
        if is_stepping and (walker := steps.walker) and walker.end is not None and walker.skill.motion:
            self._player.step(walker, state)
        for instance in steps.afoot:
            weights = self._mix(instance, state)
            if weights != instance.mixes[-1][1]:
                instance.mixes.append((state.time, weights))
        is_steered = state.inputs.values[MOVE] or state.inputs.values[TURN]
        if is_stepping and not is_steered and state.motor.grounded:
            # A take that ends when all is over waits for the last step.
            fades, legs = state.skills.fade_ends, self._character.layers[0].name
            fades[legs] = max(fades[legs], state.time + COMING)

    def _watch(self, before: MotorState, state: AgentState) -> None:
        """Decides whether the character steps, how far and how quickly."""
        steps, motor, gait = state.steps, state.motor, state.gait
        speed = motor.ground_speed
        turn = (motor.yaw - motor.carry[3] - before.yaw + before.carry[3]) / TICK
        was_stepping = gait.stride < steps.until
        steps.swivel = 0.0 if was_stepping else steps.swivel + turn * TICK
        turning = abs(turn) > TURNING if was_stepping else abs(steps.swivel + steps.to_turn) > SWIVEL
        if speed > self._still or (turning and turn):
            if not steps.share:
                self._set_off(steps.to_turn or turn, state)
            steps.until = math.inf
        elif not (motor.grounded and any(one.end is None for one in steps.afoot)):
            steps.until = -math.inf
        elif steps.until == math.inf:
            steps.until = BOTH_DOWN + math.ceil(2.0 * (gait.stride + SETTLING - BOTH_DOWN)) / 2.0
        wanted = self._share_at(speed) if gait.stride < steps.until else 0.0
        if wanted != steps.share:
            steps.share = min(max(wanted, steps.share - TICK / GOING), steps.share + TICK / COMING)
        self._hurry(before, motor, speed, turn, steps)

    def _hurry(
        self, before: MotorState, motor: MotorState, speed: float, turn: float, steps: StepState
    ) -> None:
        """Steps are quicker, and look faster, while the body's speed or heading changes."""
        least, effort = BRISK if speed <= self._still else 0.0, 0.0
        if turn or motor.velocity != before.velocity:
            handling, (x, y, _), (old_x, old_y, _) = self._character.handling, motor.velocity, before.velocity
            if abs(speed - math.hypot(old_x, old_y)) / TICK > 0.5 * handling.gentle:
                least = BRISK
            least = max(least, abs(turn) / self._turn_per_cycle)
            push = math.hypot(x - old_x, y - old_y) / TICK
            if push > handling.gentle and before.grounded:
                spare = max(self._character.controller.motor.run_speed - speed, 0.0)
                effort = min(
                    EFFORT_SECONDS * (min(push, handling.hard) - handling.gentle), 2.0 * speed, spare
                )
        if not motor.grounded:
            least = effort = 0.0
        steps.least_rate += (least - steps.least_rate) * TICK / HURRY_SECONDS
        steps.effort += (effort - steps.effort) * TICK / HURRY_SECONDS

    def _set_off(self, turn: float, state: AgentState) -> None:
        """The foot on the inside of the turn steps first, so that the legs open and do not cross.

        With little to turn, it is one that stands behind the other, or it would be left there.
        """
        rig, gait = self._character.rig, state.gait
        second = bool(rig.legs) and bool(turn) and (turn > 0.0) != (rig.legs[0].side is Side.LEFT)
        if len(rig.legs) == 2 and rig.has_idle and abs(turn) < SLIGHT_TURN:
            lead = np.subtract(*rig.feet(rig.standing)[0, :, 1]) @ FORWARD / rig.leg
            second = bool(lead > 0.0) if abs(lead) > STAGGER else second
        gait.stride = state.trace.strides[-1] = math.ceil(gait.stride) + BOTH_DOWN + 0.5 * second
        state.steps.least_rate = BRISK

    def _mix(self, instance: SkillInstance, state: AgentState) -> Weights:
        steps = state.steps
        gait, stance, own_share = self._split(self._blend(instance, state))
        share = steps.share
        if gait and stance:
            # A blend space that has an idle in it shortens the steps by itself.
            share = max(own_share, min(share, SHORTEST))
        if share >= 1.0 and gait:
            return gait
        stance = stance or steps.stance or (("", 1.0),)
        if not share:
            return stance
        gait = gait or self._gait(steps, state)
        if not gait:
            return stance
        mixed = [(name, weight * share) for name, weight in gait]
        return (*mixed, *((name, weight * (1.0 - share)) for name, weight in stance if share < 1.0))

    def _blend(self, instance: SkillInstance, state: AgentState) -> Weights:
        """What the skill itself plays. The made walk is in no blend space, so it is blended here."""
        if not self._walk_is_made or not instance.skill.is_in(GAIT_TYPES):
            return instance.blend
        walk = max(self._character.handling.walk_speed, self._speed_of(made_gaits.WALK))
        slow, fast = (share * walk for share in BREAKING_INTO_A_RUN)
        speed = state.motor.ground_speed + state.steps.effort
        run = min(max((speed - slow) / (fast - slow), 0.0), 1.0)
        runs = instance.blend if instance.skill.plays else self._first_run
        blend = ((made_gaits.WALK, 1.0 - run), *((name, weight * run) for name, weight in runs))
        return tuple(pair for pair in blend if pair[1])

    @cached_property
    def _first_run(self) -> Weights:
        """What the made walk breaks into."""
        run = self._run or Skill()
        return self._slowest(run) or ((run.clip or made_gaits.RUN, 1.0),)

    def _gait(self, steps: StepState, state: AgentState) -> Weights:
        """For a skill that has none of its own: that of the last walk or run."""
        if steps.walker is None and self._walk:
            steps.walker = SkillInstance(self._walk, state.time, 1.0, end=state.time)
            steps.walker.blend = self._player.begin(steps.walker, state)
        if steps.walker is None:
            return ()
        return self._split(self._blend(steps.walker, state))[0] or self._slowest(steps.walker.skill)

    def _slowest(self, skill: Skill) -> Weights:
        motions = {name: space.motion for name, space in self._character.spaces.items()}
        within = nested(motions, skill.motion) if skill.motion else ()
        names = [sample.clip for motion in within for sample in motion.samples if not sample.motion]
        moving = [name for name in names if self._speed_of(name)]
        return ((min(moving, key=self._speed_of), 1.0),) if moving else ()

    def _split(self, weights: Weights) -> tuple[Weights, Weights, float]:
        """The clips that step and those that stand, each adding up to one; and the share of the first."""
        gait = [pair for pair in weights if self._character.step_of(pair[0])]
        if len(gait) == len(weights):
            return weights, (), 1.0
        if not gait:
            return (), weights, 0.0
        stance = [pair for pair in weights if not self._character.step_of(pair[0])]
        return _whole(gait), _whole(stance), sum(weight for _, weight in gait)

    def _speed_of(self, clip: str) -> float:
        return float(np.hypot(*self._library.clip(clip, cyclic=True).velocity[:2]))

    def _share_at(self, speed: float) -> float:
        full = FULL_STRIDE * self._character.handling.walk_speed
        return 1.0 if speed >= full else max(math.pow(speed / full, SHORTENING), SHORTEST)

    @cached_property
    def _turn_per_cycle(self) -> float:
        rig = self._character.rig
        widest = length(rig.feet(rig.standing)[..., :2]).max(initial=TINY)
        return float(np.clip(ARC_PER_CYCLE * rig.leg / widest, 0.5 * TURN_PER_CYCLE, TURN_PER_CYCLE))

    @cached_property
    def _still(self) -> float:
        return STILL * self._character.rig.leg

    @staticmethod
    def _may_show(instance: SkillInstance, state: AgentState) -> bool:
        return instance.end is None or state.time < max(instance.end, instance.stands_in_until) + FADING

    def _is_idle(self, skill: Skill) -> bool:
        return skill.name == self._character.controller.idle or "idle" in skill.types

    def _is_afoot(self, skill: Skill) -> bool:
        has_legs = self._character.layers[0].name in (skill.layers or self._character.whole_body)
        loops = skill.kind is SkillKind.CLIP and skill.repeat is Repeat.LOOP
        return loops and has_legs and (self._is_idle(skill) or skill.is_in(GAIT_TYPES))


def _whole(part: list[tuple[str, float]]) -> Weights:
    total = sum(weight for _, weight in part)
    return tuple((name, weight / total) for name, weight in part if weight)
