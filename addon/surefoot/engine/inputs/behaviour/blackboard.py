"""The typed variables that a behaviour's nodes share."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from ...model.behaviour.choices import Sense, ValueType
from ...model.behaviour.graph import NodeInput, Variable
from ...schema import Triple


class Spot(NamedTuple):
    """An object or a character by name, wherever it goes, or else a point."""

    name: str = ""
    point: Triple = (0.0, 0.0, 0.0)

    def __str__(self) -> str:
        return self.name or ", ".join(f"{part:.1f}" for part in self.point)


Reader = Callable[[], Any]
"""Gives a bool, a float, or a `Spot` or None."""


def constant(holder: Variable | NodeInput, kind: ValueType) -> Any:
    """The value that was typed into a variable or a socket."""
    if kind is ValueType.PLACE:
        return Spot(holder.target) if holder.target else None
    return holder.on if kind is ValueType.BOOLEAN else holder.number


class Blackboard:
    """A subtree has one of its own, for its parameters, in front of the behaviour's."""

    def __init__(
        self, variables: Iterable[Variable], sense: Callable[[Sense], Any], outer: "Blackboard | None" = None
    ) -> None:
        self._variables = {variable.name: variable for variable in variables}
        self._values = {name: constant(one, one.type) for name, one in self._variables.items()}
        self._sense, self._outer = sense, outer

    def __getitem__(self, name: str) -> Any:
        board = self._holder(name)
        sense = board._variables[name].sense
        return board._values[name] if sense is Sense.NONE else self._sense(sense)

    def __setitem__(self, name: str, value: Any) -> None:
        board = self._holder(name)
        board._values[name] = bool(value) if board._variables[name].type is ValueType.BOOLEAN else value

    def shown(self) -> dict[str, str]:
        """Its own variables, as the sidebar shows them."""
        values = {name: self[name] for name in self._variables}
        return {
            name: f"{value:.3g}" if type(value) is float else str(value) for name, value in values.items()
        }

    def facts(self) -> dict[str, float]:
        """What plans can reason about: every variable but the places, as a number."""
        own = {
            name: float(self[name])
            for name, one in self._variables.items()
            if one.type is not ValueType.PLACE
        }
        return (self._outer.facts() if self._outer else {}) | own

    def switches(self, facts: Mapping[str, float]) -> dict[str, float]:
        """Those of the facts that are true or false. Sensed numbers change all the time."""
        return {
            name: value
            for name, value in facts.items()
            if self._holder(name)._variables[name].type is ValueType.BOOLEAN
        }

    def store(self, facts: Mapping[str, float]) -> None:
        for name, value in facts.items():
            self[name] = value

    def _holder(self, name: str) -> "Blackboard":
        return self if name in self._variables or self._outer is None else self._outer
