"""Solves the speeds that bring a character to its marks on their frames."""

import math

import numpy as np

from ...clock import TICK
from ...errors import SurefootError
from ...model.skills import Skill, SkillKind
from ...model.take import LONGEST_TAKE
from ...motor import ballistics
from ...motor.ballistics import Gravity
from ...navigation.pace import SpeedProfile, paced, turn_time
from ...runtime.character import Character
from ...runtime.jumping import Jumper
from ...runtime.momentum import coasting, trim_at_speed
from .agility import Haste, easing_at
from .plan import ASKEW, PathNode, PathPlan, travel_of
from .state import PathState

SLOWEST = 0.3
"""Of the walk speed."""
FASTEST = 1.3
"""Of the run speed."""
HURRIED = 0.8
"""Of the fastest speed: above this it jumps flatter to save time."""
RESERVE = 1.25
"""How much further the speed may go to keep a frame that it has promised."""
ON_TIME = 1e-4
QUICKEST_TURN = 0.45
"""Seconds."""
SETTING_OFF = math.radians(75.0)
"""A character sets off once it has no more than this left to turn."""
CLEARANCE = 0.3
"""Of the jump's height: how far it peaks above a higher landing."""


class PathSchedule:
    def __init__(self, plan: PathPlan, character: Character, jumper: Jumper, gravity: Gravity) -> None:
        self._path = plan
        self._nodes = plan.nodes
        self._character = character
        self._jumper = jumper
        self._gravity = gravity
        motor = character.controller.motor
        self._slowest = min(SLOWEST * motor.walk_speed, plan.speed) or SLOWEST * plan.speed
        self._fastest = max(FASTEST * motor.run_speed, plan.speed)
        self._flights = {at: self._flight_times(at) for at, one in enumerate(self._nodes) if one.flown}

    @property
    def jump(self) -> Skill:
        name = self._character.controller.jump
        skill = self._character.skills.get(name)
        if skill is None or skill.kind is not SkillKind.JUMP:
            raise SurefootError(f'The path has a jump, but "{name}" is no jump skill: choose the Jump Skill')
        return skill

    def wind_up(self, speed: float) -> float:
        if self._path.haste is Haste.SNAPPY:
            return self._jumper.timing(self.jump, speed, patience=0.0).launch
        return self._jumper.timing(self.jump, speed).launch

    def pace(self, progress: PathState, cruise: float) -> SpeedProfile:
        """From where it is to the node that it is heading for."""
        line = progress.detour or self._path.line
        end = line.length if progress.detour else self._nodes[progress.node].distance
        leave, speed = self._leaving_speed(progress.node, cruise), self._nodes[progress.node].speed or cruise
        easing = self._easing(max(speed, progress.speed))
        pace = paced(line, (progress.distance, end), progress.speed, speed, leave, easing)
        if self._path.haste is not Haste.EASY or not progress.node:
            return pace
        pace = pace.delayed(self._pivot_seconds(progress))
        return pace.lasting(pace.duration + self.facing_seconds(progress.node))

    def facing_seconds(self, number: int) -> float:
        """How long the character turns on the spot, once it has stopped at a node."""
        node, line = self._nodes[number], self._path.line
        if self._path.haste is not Haste.EASY or not node.stops or node.facing is None or not number:
            return 0.0
        turn = math.remainder(node.facing - line.yaw_at(node.distance), math.tau)
        return max(turn_time(turn, self._path.agility), QUICKEST_TURN) if abs(turn) > ASKEW else 0.0

    def jump_height(self, landing: int) -> float:
        return self._nodes[landing].jump_height or self.jump.jump.leap.height

    def cruise(self, progress: PathState, time: float) -> float:
        """The speed that meets the next pinned frame. Raises, with the frames that are possible, if none."""
        ahead = enumerate(self._nodes[progress.node :], progress.node)
        pin, due = next(((at, one.due) for at, one in ahead if one.due is not None), (0, None))
        if due is None:
            return self._path.speed

        def arrival(cruise: float) -> float:
            return time + self._seconds_to(pin, progress, cruise)

        promised, progress.promised = progress.promised == pin, pin
        if promised and abs(arrival(progress.cruise) - due) < ON_TIME:
            return progress.cruise
        reserve = RESERVE if promised else 1.0
        slow, fast = self._slowest / reserve, self._fastest * reserve
        earliest, latest = arrival(fast), arrival(slow)
        # A flight can take up what is left over, and so can the wait at a stop.
        stretches = promised or latest - earliest < TICK
        if not (self._nodes[pin].flown and stretches):
            self._check(pin, due, earliest - (TICK if promised and self._nodes[pin].stops else 0.0), latest)
        for _ in range(24):
            middle = math.sqrt(slow * fast)
            slow, fast = (middle, fast) if arrival(middle) > due else (slow, middle)
        return fast

    def flight_time(self, landing: int, launch: float) -> float:
        """For a launch at that time. Raises if the landing's frame cannot be met from there."""
        due = self._nodes[landing].due
        if due is None:
            return self._flights[landing][0]
        shortest, _, longest = self._flight_range(landing)
        self._check(landing, due, launch + shortest - TICK, launch + longest + TICK, TICK)
        return due - launch

    def frame_of(self, time: float) -> float:
        return self._path.start.frame + time * self._path.query.fps

    def _easing(self, speed: float) -> float:
        easy = self._path.haste is Haste.EASY
        return easing_at(self._character, speed) if easy else self._path.agility.easing

    def _pivot_seconds(self, progress: PathState) -> float:
        """How long the character turns before it sets off from a node where it faced another way."""
        node = self._nodes[progress.node - 1]
        if node.facing is None or not node.stops or progress.speed or progress.distance != node.distance:
            return 0.0
        turn = abs(math.remainder(node.facing - self._path.line.yaw_at(node.distance), math.tau))
        return turn_time(max(turn - SETTING_OFF, 0.0), self._path.agility)

    def _check(self, pin: int, due: float, earliest: float, latest: float, margin: float = 0.0) -> None:
        latest = min(latest, LONGEST_TAKE)
        if earliest - ON_TIME <= due <= latest + ON_TIME:
            return
        node = self._nodes[pin]
        first = math.ceil(self.frame_of(earliest + margin - ON_TIME))
        last = math.floor(self.frame_of(latest - margin + ON_TIME))
        possible = f"frames {first} to {last} are possible" if first <= last else "no frame is possible"
        raise SurefootError(
            f'Cannot {"land on" if node.flown else "reach"} "{node.name}" on frame '
            f"{self.frame_of(due):.0f}: {possible}. Change the frame, or move the marks"
        )

    def check_start(self) -> None:
        """The first node is reached by waiting, so only a frame before the start is impossible."""
        if (due := self._nodes[0].due) is not None:
            self._check(0, due, 0.0, LONGEST_TAKE)

    def _seconds_to(self, pin: int, progress: PathState, cruise: float) -> float:
        """If nothing but the marks' own skills gets in the way."""
        seconds = 0.0
        for number in range(progress.node, pin + 1):
            node = self._nodes[number]
            if node.flown:
                seconds += self._flight_at(number, cruise) + (0.0 if progress.speed else self.wind_up(0.0))
                speed = self._gap(number) / self._flight_at(number, cruise)
            else:
                pace = self.pace(progress, cruise)
                seconds, speed = seconds + pace.duration, float(pace.speeds[-1])
            if number < pin:
                busy, travel, speed = self._skill_effect(node, 0.0 if node.stops else speed)
                seconds += max(node.hold, busy)
                progress = PathState(number + 1, node.distance + travel, speed)
        return seconds

    def _skill_effect(self, node: PathNode, speed: float) -> tuple[float, float, float]:
        """How long its skill keeps the character, how far it carries it, and the speed that it leaves."""
        skill = node.skill
        travel = travel_of(self._character, skill) if skill else None
        if skill is None or skill.kind is not SkillKind.CLIP or (skill.move_factor and travel is None):
            return 0.0, 0.0, speed
        length = self._character.library.clip(skill.clip, cyclic=False).duration
        first, last = trim_at_speed(self._character, skill, speed)
        seconds = ((skill.duration or length - first - last) / skill.speed) or TICK
        if travel is None:
            return seconds, 0.0, 0.0
        times = np.arange(math.ceil(seconds / TICK - 1e-6) + 1) * TICK
        samples = np.linspace(-first / skill.speed, seconds + last / skill.speed, len(travel))
        speeds = np.diff(np.interp(times.clip(max=seconds), samples, travel)) / TICK
        braking = coasting(self._character, skill) * times
        speeds = np.maximum.accumulate(np.append(speed, speeds.clip(0.0)) + braking)[1:] - braking[1:]
        return float(times[-1]), float(speeds.sum()) * TICK, float(speeds[-1])

    def _leaving_speed(self, number: int, cruise: float) -> float:
        """The most that it may have at a node, so as to manage what comes after."""
        most, here = self._nodes[number].speed or cruise, self._nodes[number].distance
        easing, top = self._easing(most), max(self._fastest * RESERVE, most)
        for at in range(number, len(self._nodes)):
            node = self._nodes[at]
            room = 2.0 * easing * (node.distance - here)
            if room > top**2:
                return most
            if node.stops:
                return min(most, math.sqrt(room))
            if at + 1 in self._flights:
                launch = self._gap(at + 1) / self._flight_at(at + 1, cruise)
                return launch if at == number else min(most, math.sqrt(launch**2 + room))
            if (following := self._nodes[at + 1].speed or cruise) < most:
                most = min(most, math.sqrt(following**2 + room))
        return most

    def _gap(self, landing: int) -> float:
        return math.dist(self._nodes[landing - 1].spot[:2], self._nodes[landing].spot[:2])

    def _flight_at(self, landing: int, cruise: float) -> float:
        return float(np.interp(cruise, (HURRIED * self._fastest, self._fastest), self._flights[landing]))

    def _flight_times(self, landing: int) -> tuple[float, float]:
        """At ease and in a hurry. Only a pinned landing is worth a flatter jump."""
        take_off, due = self._nodes[landing - 1], self._nodes[landing].due
        shortest, natural, longest = self._flight_range(landing)
        if take_off.due is None or due is None:
            return natural, natural if due is None else shortest
        launch = take_off.due + (take_off.hold + self.wind_up(0.0) if take_off.stops else 0.0)
        self._check(landing, due, launch + shortest, launch + longest)
        return due - launch, due - launch

    def _flight_range(self, landing: int) -> tuple[float, float, float]:
        """The shortest, the most natural and the longest time that the jump to a node can take."""
        rise = self._nodes[landing].spot[2] - self._nodes[landing - 1].spot[2]
        height = self.jump_height(landing)

        def peaking_at(apex: float) -> float:
            return ballistics.flight_time(ballistics.launch_speed(apex, self._gravity), rise, self._gravity)

        lowest = max(rise, 0.0) + CLEARANCE * height
        shortest = max(peaking_at(lowest), self._gap(landing) / self._fastest)
        natural = max(peaking_at(max(height, lowest)), shortest)
        return shortest, natural, 1.5 * natural
