"""Shows what a behaviour does on the current frame: its running branch, and what it senses."""

import math
from typing import Any

import bpy
import numpy as np

from ...engine.inputs.behaviour.journal import Decision, journal_from_text, place_at
from ...engine.inputs.behaviour.perception import LastSeen
from ...engine.inputs.behaviour.threat import ThreatMap
from ...engine.maths.arrays import Array, triple
from ...engine.model.behaviour.graph import Senses
from ...scene.behaviour import editor
from ...scene.behaviour.decisions import current_decision
from ...scene.data import properties
from ...scene.data.store import current_record, store_of
from ...scene.handlers import Handlers
from ...scene.timeline import time_in
from ..common import drawing
from ..common.context import active_rig

LIT = (0.16, 0.42, 0.24)
CALM, ALERT, HEARING, COVER = (
    (0.55, 0.8, 1.0, 0.5),
    (1.0, 0.35, 0.25, 0.9),
    (1.0, 0.85, 0.3, 0.4),
    (0.3, 1.0, 0.55, 0.9),
)
THREAT = (1.0, 0.35, 0.25, 0.35)
THREAT_CELLS = 15
SYNC_SECONDS = 0.1
_handlers = Handlers()
register, unregister = _handlers.register, _handlers.unregister
_handlers.setting(
    "surefoot_senses",
    bpy.props.BoolProperty(
        name="Show Senses",
        description="Show what the active character sees, hears and remembers",
        default=True,
    ),
)


@_handlers.on("frame_change_post")
def light_branches(scene: Any, *_: Any) -> None:
    if scene != bpy.context.scene:
        return
    for shown in editor.editors():
        tree = editor.stored_tree(shown)
        decision = tree and current_decision(shown.rig, scene)
        running = {name for owner, name in decision.running if owner == tree.name} if decision else set()
        for node in shown.nodes:
            if hasattr(node, "node_type") and node.use_custom_color != (node.key in running):
                node.use_custom_color, node.color = node.key in running, LIT


@_handlers.on("save_pre")
def _keep_layout(*_: Any) -> None:
    """Moving a node is no change that Blender tells of."""
    editor.sync_all()


@_handlers.on("load_post")
def _opened(*_: Any) -> None:
    editor.distrust_all()


@_handlers.on("depsgraph_update_post")
def _settings_changed(*_: Any) -> None:
    """A node's settings are the armature's, so choosing another sense, say, does not update its tree."""
    if editor.editors():
        _handlers.call_later(editor.sync_all, SYNC_SECONDS)


@_handlers.draws("POST_VIEW")
def _draw() -> None:
    context: Any = bpy.context
    rig, space = active_rig(context), getattr(context.space_data, "overlay", None)
    if not (rig and space and space.show_overlays and context.window_manager.surefoot_senses):
        return
    if decision := current_decision(rig, context.scene):
        for ends, colour in sense_lines(rig, decision, *_stance(rig, context.scene)):
            drawing.draw_lines(ends, colour, 1.5)


def _stance(rig: Any, scene: Any) -> tuple[Array, float]:
    """Where the soles are on the current frame, and the yaw."""
    record: Any = current_record(rig)
    place = place_at(journal_from_text(record.journal), time_in(record.take, scene))
    return place[:3], float(place[3])


def sense_lines(rig: Any, decision: Decision, here: Array, yaw: float) -> list[tuple[Array, drawing.Colour]]:
    """Sight, hearing, the remembered place with its threat, the chosen cover and the object in use."""
    controller = store_of(rig).controller
    senses, radius = properties.read(controller.behaviour.senses, Senses), controller.motor.radius
    angles = yaw + np.linspace(-0.5, 0.5, 33) * senses.cone
    rim = here + senses.sight * np.column_stack([np.sin(angles), -np.cos(angles), np.zeros(33)])
    lines = [
        (
            drawing.segments(np.vstack([here, rim, here]) if senses.cone < math.tau - 1e-3 else rim),
            ALERT if decision.sees else CALM,
        ),
        (drawing.ring(here, senses.hearing), ALERT if decision.hears else HEARING),
    ]
    if decision.known:
        lines.append((drawing.capsule(np.array(decision.known), radius, controller.motor.height), ALERT))
        lines.append((_threat_lines(senses, np.array(decision.known)), THREAT))
    if decision.cover:
        lines.append((drawing.ring(np.array(decision.cover), radius), COVER))
    if used := bpy.data.objects.get(decision.using):
        lines.append((drawing.ring(np.array(used.matrix_world.translation), radius), COVER))
    return lines


def _threat_lines(senses: Senses, known: Array) -> Array:
    """A cross in each cell of the influence map, as large as the threat of a fresh sighting there."""
    threat, steps = ThreatMap(senses), np.linspace(-senses.sight, senses.sight, THREAT_CELLS)
    threat.stamp([LastSeen("", triple(known), 0.0)])
    cross = np.array([(-1, 0, 0), (1, 0, 0), (0, -1, 0), (0, 1, 0)]) * senses.sight / THREAT_CELLS
    cells = (known + np.array([x, y, 0.0]) for x in steps for y in steps)
    return np.concatenate([cell + cross * threat.at(triple(cell), 0.0) for cell in cells])
