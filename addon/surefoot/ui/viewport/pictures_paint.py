"""Paints a state machine and a blend space. Sizes are in the cells of their layouts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from bpy.app.translations import pgettext_iface

from ...engine.diagrams.blend_space import LABEL_WIDTH, Chart
from ...engine.diagrams.captions import LINE, Caption, caption_lines, covers
from ...engine.diagrams.grid import Cell, Rect
from ...engine.diagrams.machine import ANY, Diagram, Node, NodeKind, Pick
from ...engine.model.machines import Machine
from ...engine.model.motions import Motion, Point
from ..common.drawing import Canvas, Colour, disc, rounded
from ..translations import translated

CARD, EDGE = (0.1, 0.105, 0.12, 0.98), (0.3, 0.32, 0.36, 1.0)
FRAME, BOX = (0.55, 0.7, 1.0, 0.02), (0.27, 0.29, 0.35, 1.0)
TEXT, FAINT, ARROW = (0.95, 0.95, 0.95, 1.0), (0.62, 0.66, 0.72, 1.0), (0.68, 0.72, 0.8, 1.0)
LIT, DARK = (0.3, 0.85, 0.55, 1.0), (0.03, 0.13, 0.07, 1.0)
SELECTED, INPUT, MISSING = (1.0, 0.67, 0.25, 1.0), (0.5, 0.8, 1.0, 1.0), (0.6, 0.17, 0.14, 1.0)
LARGE, SMALL, TINY = 1.25, 1.1, 1.0
BUTTON_WIDTH = 9
HEADER = 2.6
"""The title's row, above the layout."""


def paint_card(canvas: Canvas, size: Cell, title: str, note: str) -> None:
    width, height = size
    canvas.shape(rounded(0, -HEADER, width, height, 0.7), CARD, EDGE)
    canvas.text(title, (1.5, -1.0), TEXT, LARGE, 0.3 * width, align=0.0)
    canvas.text(note, (width - 1.5, -1.0), FAINT, SMALL, 0.7 * width - 4, align=1.0)


class Drag(NamedTuple):
    source: str | None
    """The state or group that it began on; empty for any state."""
    start: Point
    end: Point

    @property
    def cells(self) -> Cell:
        return round(self.end[0] - self.start[0]), round(self.end[1] - self.start[1])


@dataclass(frozen=True)
class MachinePicture:
    machine: Machine
    layout: Diagram
    inputs: Mapping[str, str]
    """The input that each skill is bound to."""
    current: str | None
    state: int
    transition: int
    drag: Drag | None = None

    @property
    def size(self) -> Cell:
        return max(self.layout.size[0], 36), self.layout.size[1]

    @cached_property
    def captions(self) -> tuple[Caption | None, ...]:
        return self.layout.captions(tuple(caption_lines(way, translated) for way in self.machine.transitions))

    @property
    def button(self) -> tuple[float, float, float, float]:
        """Add State, at the right of the title's row."""
        return self.size[0] - BUTTON_WIDTH - 1.0, 0.5 - HEADER, self.size[0] - 1.0, -0.1

    def is_on_button(self, point: Point) -> bool:
        return covers(self.button, point)

    def pick(self, point: Point) -> Pick | None:
        """A caption stands for its arrow."""
        hit = (at for at, caption in enumerate(self.captions) if caption and covers(caption.box, point))
        return next((Pick("transitions", at) for at in hit), None) or self.layout.pick(point)

    def takes(self, point: Point) -> bool:
        """Whether there is something to click or drag there."""
        return bool(self.is_on_button(point) or self.pick(point)) or self.layout.source_at(point) is not None

    def target_of(self, drag: Drag) -> str:
        """The state that a drag would make a transition to; empty if there is none."""
        pick = self.layout.pick(drag.end)
        name = self.machine.states[pick.number].name if pick and pick.field == "states" else ""
        return name if name != drag.source else ""

    def paint(self, canvas: Canvas) -> None:
        paint_card(canvas, self.size, self.machine.name, "")
        left, top, right, bottom = self.button
        canvas.shape(rounded(left, top, right, bottom, 0.5), BOX, EDGE)
        canvas.text(
            translated("Add State"), ((left + right) / 2, (top + bottom) / 2), TEXT, SMALL, BUTTON_WIDTH
        )
        for name, rect in self.layout.frames.items():
            canvas.shape(rounded(*rect, 0.7), FRAME, EDGE)
            canvas.text(
                name, (rect.left + 0.9, rect.top + 1.2), FAINT, SMALL, rect.right - rect.left - 1, 0.0
            )
        for node, rect in self.layout.boxes.items():
            (self._paint_state if node.kind is NodeKind.STATE else self._paint_other)(canvas, node, rect)
        for number, arrow in enumerate(self.layout.arrows):
            if number != self.transition:
                _paint_arrow(canvas, arrow, ARROW, 0.13)
        if self.layout.arrows:
            _paint_arrow(canvas, self.layout.arrows[self.transition], SELECTED, 0.24)
        for number, caption in enumerate(self.captions):
            if caption:
                _paint_caption(canvas, caption, SELECTED if number == self.transition else INPUT)
        if self.drag:
            self._paint_drag(canvas, self.drag)

    def _paint_drag(self, canvas: Canvas, drag: Drag) -> None:
        """An arrow while it is over another state; elsewhere, the box where it would go."""
        held = self.layout.pick(drag.start)
        if self.target_of(drag) or not held or held.field != "states":
            canvas.line([drag.start, drag.end], SELECTED, 0.24)
            canvas.shape(disc(drag.end, 0.5), SELECTED)
            return
        rect = next(rect for node, rect in self.layout.boxes.items() if node.number == held.number)
        canvas.shape(rounded(*rect.moved(*drag.cells), 0.6), (*BOX[:3], 0.6), SELECTED, 0.15)

    def _paint_state(self, canvas: Canvas, node: Node, rect: Rect) -> None:
        (x, y), room = rect.centre, rect.right - rect.left - 1
        lit, selected = node.name == self.current, node.number == self.state
        edge = SELECTED if selected else LIT if lit else EDGE
        canvas.shape(rounded(*rect, 0.6), LIT if lit else BOX, edge, 0.24 if selected else 0.1)
        skill = self.machine.states[node.number].skill
        bound = self.inputs.get(skill)
        canvas.text(node.name, (x, y - 0.7 if skill else y), DARK if lit else TEXT, LARGE, room)
        caption = f"{pgettext_iface('Input')}: {bound}" if bound else skill
        canvas.text(caption, (x, y + 0.9), DARK if lit else INPUT if bound else FAINT, SMALL, room)
        if node.number == 0:
            start = np.array([(0.5, 0.5), (1.1, 0.85), (0.5, 1.2)]) + rect[:2]
            canvas.shape(start, DARK if lit else TEXT)

    def _paint_other(self, canvas: Canvas, node: Node, rect: Rect) -> None:
        is_hub = node.kind is NodeKind.HUB
        canvas.shape(rounded(*rect, 1.0), FRAME if is_hub else MISSING, FAINT)
        label = (node.name or pgettext_iface(ANY)) if is_hub else f"{node.name}?"
        canvas.text(label, rect.centre, TEXT, SMALL, rect.right - rect.left - 1)


def _paint_caption(canvas: Canvas, caption: Caption, colour: Colour) -> None:
    left, top, right, bottom = caption.box
    canvas.fill(rounded(left, top, right, bottom, 0.3), CARD)
    for number, line in enumerate(caption.lines):
        canvas.text(line, ((left + right) / 2, top + LINE * (number + 0.5)), colour, TINY, right - left + 1.0)


def _paint_arrow(canvas: Canvas, route: Sequence[Cell], colour: Colour, width: float) -> None:
    """With a dot on the box or frame that it starts from."""
    corners: Any = np.array(route, float)
    tip, ahead = corners[-1].copy(), np.sign(corners[-1] - corners[-2])
    corners[-1] = neck = tip - 0.8 * ahead
    canvas.line(corners, colour, width)
    canvas.shape(np.array([tip - 0.1 * ahead, neck + 0.36 * ahead[::-1], neck - 0.36 * ahead[::-1]]), colour)
    canvas.shape(disc(route[0], 0.27), colour)


@dataclass(frozen=True)
class MotionPicture:
    motion: Motion
    layout: Chart
    current: Point | None
    sample: int

    @property
    def size(self) -> Cell:
        return self.layout.size

    def takes(self, point: Point) -> bool:
        return self.layout.pick(point) is not None

    def paint(self, canvas: Canvas) -> None:
        chart, point = self.layout, self.current
        paint_card(canvas, self.size, self.motion.name, self._note())
        weights = (
            {dot: weight for dot, weight in chart.space.weights(point) if weight > 0.005} if point else {}
        )
        for triangle, corners in zip(chart.triangles, chart.space.triangles, strict=True):
            canvas.fill(triangle, (*LIT[:3], 0.1) if set(corners) == set(weights) else FRAME)
        for line in chart.lines:
            canvas.line(line, (*FAINT[:3], 0.6), 0.1)
        for dot in range(len(chart.dots)):
            self._paint_sample(canvas, dot, weights.get(dot, 0.0))
        if point:
            canvas.shape(disc(chart.spot(point), 0.5), LIT, TEXT, 0.15)

    def _note(self) -> str:
        values = [f" {value:.2f}" for value in self.current] if self.current else ["", ""]
        axes = zip("→↑", self.motion.signals, values, strict=False)
        return "    ".join(f"{arrow} {signal}{value}" for arrow, signal, value in axes)

    def _paint_sample(self, canvas: Canvas, dot: int, weight: float) -> None:
        chart = self.layout
        x, y = chart.dots[dot]
        if weight:
            canvas.fill(disc((x, y), 0.4 + 0.7 * weight), (*LIT[:3], 0.35))
        canvas.shape(disc((x, y), 0.33), ARROW)
        if chart.numbers[dot] == self.sample:
            canvas.shape(disc((x, y), 0.7), FRAME, SELECTED, 0.2)
        if dot in chart.labels:
            canvas.text(*chart.labels[dot], LIT if weight else TEXT, SMALL, LABEL_WIDTH)
