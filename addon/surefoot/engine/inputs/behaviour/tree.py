"""The composites and decorators of a behaviour tree. They know nothing of characters."""

from collections.abc import Callable, Iterator, Sequence
from enum import Enum, auto
from random import Random

Clock = Callable[[], float]
Number = Callable[[], float]


class TickStatus(Enum):
    IDLE = auto()
    """Not ticked yet, or halted."""
    RUNNING = auto()
    SUCCESS = auto()
    FAILURE = auto()


IDLE, RUNNING, SUCCESS, FAILURE = TickStatus


class TreeNode:
    """A tick begins the node unless it is running, and then updates it."""

    name = ("", "")
    """Its tree, and its node in the editor."""
    reason = ""
    """Why it last failed, if it is a node that can say."""

    def __init__(self, children: Sequence["TreeNode"] = ()) -> None:
        self.children = list(children)
        self.status = IDLE

    def tick(self) -> TickStatus:
        if self.status is not RUNNING:
            self.begin()
        self.status = status = self.update()
        if status is not RUNNING:
            self._finish()
        return status

    def halt(self) -> None:
        """Stops the node and all below it, if it is running."""
        if self.status is RUNNING:
            self.status = IDLE
            self._finish()

    def running(self) -> Iterator["TreeNode"]:
        """The running branch, from this node down."""
        if self.status is RUNNING:
            yield self
            for child in self.children:
                yield from child.running()

    def begin(self) -> None:
        """Before the first update of a run."""

    def update(self) -> TickStatus:
        raise NotImplementedError

    def end(self) -> None:
        """Once for each run, whether it succeeded, failed or was halted."""

    def _finish(self) -> None:
        for child in self.children:
            child.halt()
        self.end()


class Series(TreeNode):
    """A sequence, which goes on past each success, or a selector, which goes on past each failure."""

    def __init__(self, children: Sequence[TreeNode], passes: TickStatus, memory: bool) -> None:
        super().__init__(children)
        self._passes, self._memory, self._current = passes, memory, 0

    def begin(self) -> None:
        self._current = 0

    def update(self) -> TickStatus:
        was = self._current
        for number in range(was if self._memory else 0, len(self.children)):
            status = self.children[number].tick()
            if status is not self._passes:
                if number < was:
                    self.children[was].halt()
                self._current = number
                return status
        return self._passes


class Parallel(TreeNode):
    """A child that has succeeded is not run again while the others finish."""

    def __init__(self, children: Sequence[TreeNode], any_child: bool) -> None:
        super().__init__(children)
        self._any_child = any_child
        self._left: list[TreeNode] = []

    def begin(self) -> None:
        self._left = self.children

    def update(self) -> TickStatus:
        statuses = [child.tick() for child in self._left]
        self._left = [child for child in self._left if child.status is RUNNING]
        if FAILURE in statuses:
            return FAILURE
        return SUCCESS if not self._left or (self._any_child and SUCCESS in statuses) else RUNNING


class RandomChoice(TreeNode):
    def __init__(self, children: Sequence[TreeNode], chance: Random) -> None:
        super().__init__(children)
        self._chance = chance
        self._chosen: TreeNode | None = None

    def begin(self) -> None:
        self._chosen = self._chance.choice(self.children) if self.children else None

    def update(self) -> TickStatus:
        return self._chosen.tick() if self._chosen else FAILURE


class Decorator(TreeNode):
    """By itself, it only passes its child's status on. With no child, that is success."""

    def update(self) -> TickStatus:
        return self.children[0].tick() if self.children else SUCCESS


class Guarded(Decorator):
    def __init__(self, children: Sequence[TreeNode], holds: Callable[[], object]) -> None:
        super().__init__(children)
        self._holds = holds

    def update(self) -> TickStatus:
        return super().update() if self._holds() else FAILURE


class Inverted(Decorator):
    def update(self) -> TickStatus:
        status = super().update()
        return RUNNING if status is RUNNING else FAILURE if status is SUCCESS else SUCCESS


class Looped(Decorator):
    """A pass begins a tick after the last one ended, so that a tick always returns. 0 times is for ever."""

    def __init__(self, children: Sequence[TreeNode], times: Number) -> None:
        super().__init__(children)
        self._times, self._left = times, 0

    def begin(self) -> None:
        self._left = round(self._times())

    def update(self) -> TickStatus:
        status = super().update()
        if status is not SUCCESS:
            return status
        self._left -= 1
        return RUNNING if self._left else SUCCESS


class Timed(Decorator):
    """The base of the nodes that watch the clock."""

    def __init__(self, children: Sequence[TreeNode], seconds: Number, clock: Clock) -> None:
        super().__init__(children)
        self._seconds, self._clock, self._until = seconds, clock, float("-inf")

    def _set_timer(self) -> None:
        self._until = self._clock() + self._seconds()

    @property
    def _is_up(self) -> bool:
        return self._clock() >= self._until - 1e-6


class Waiting(Timed):
    def begin(self) -> None:
        self._set_timer()

    def update(self) -> TickStatus:
        return SUCCESS if self._is_up else RUNNING


class TimeLimited(Timed):
    def begin(self) -> None:
        self._set_timer()

    def update(self) -> TickStatus:
        return FAILURE if self._is_up else super().update()


class CooledDown(Timed):
    _ran = False

    def update(self) -> TickStatus:
        self._ran = self._is_up
        return super().update() if self._ran else FAILURE

    def end(self) -> None:
        if self._ran:
            self._set_timer()
