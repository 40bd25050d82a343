"""The player's end of live play: keys and mouse in; the view and a small display out."""

import time
from contextlib import ExitStack
from typing import Any

import blf
import bpy
from bpy.app.translations import pgettext_iface
from mathutils import Quaternion, Vector

from ...engine.camera.follow import CLIP_START, FollowCamera
from ...engine.model.controller import TURN
from ...engine.runtime.state import AgentState
from ...engine.runtime.trace import LogKind
from ...scene.bake.live import Live
from ...scene.handlers import REPLACED, Handlers
from ...scene.rig.silence import wake_all
from ..common.preferences import BINDINGS, bound_keys, key_label, mouse_speed
from ..translations import marked, translated
from .overlay import overlay

RADIANS_PER_PIXEL = 0.004
STEEPEST_LOOK = 1.3
RETUNE_SECONDS = 0.25
MOVES = ("forward", "back", "left", "right")
KEY_CONTEXT = "UI_Events_KeyMaps"
"""Where Blender keeps its translations of the names of keys."""


class Player:
    """There is at most one, in `Player.current`."""

    current: "Player | None" = None

    def __init__(self, context: Any, live: Live, practice: bool) -> None:
        self.live, self.practice = live, practice
        self.keys, self._speed = bound_keys(context), RADIANS_PER_PIXEL * mouse_speed(context)
        self._own_keys = {
            entry.name: entry.key for entry in live.agent.character.controller.inputs if entry.key
        }
        self.area, self._view = context.area, context.space_data.region_3d
        self._held: set[str] = set()
        self._look = [live.agent.state.motor.yaw, live.agent.character.controller.camera.tilt]
        self._turned, self._heard = 0.0, len(live.agent.state.trace.log)
        self._clock = self._tuned = time.monotonic()
        self._camera = self._follower()
        self._yaw = self._look[0]
        self._undo = self._take_over(context)
        self.release_all()

    def key(self, name: str, down: bool) -> None:
        (self._held.add if down else self._held.discard)(name)
        if name in MOVES:
            self._steer()
        else:
            self.live.recorder.set(name, float(down))

    def press(self, key: str, down: bool) -> None:
        """A key of the keyboard. An input's own key takes the place of the one in the preferences."""
        for name, bound in self.keys.items():
            if bound == key and (name in MOVES or name not in self._own_keys):
                self.key(name, down)
        for name, bound in self._own_keys.items():
            if bound == key:
                self.live.recorder.set(name, float(down))

    def release_all(self) -> None:
        """For when the window loses focus, as the releases would never arrive."""
        for key in {*self.keys.values(), *self._own_keys.values()}:
            self.press(key, False)

    def look(self, right: float, up: float) -> None:
        """In pixels."""
        self._turned += right * self._speed
        self._look[1] = min(max(self._look[1] - up * self._speed, -STEEPEST_LOOK), STEEPEST_LOOK)

    def respawn(self) -> None:
        self.live.respawn()
        self._camera, self._heard, self._look[0] = self._follower(), 0, self.live.agent.state.motor.yaw
        for name in tuple(self._held):
            self.key(name, True)

    def frame(self) -> None:
        clock = time.monotonic()
        seconds, self._clock = max(clock - self._clock, 1e-4), clock
        if self.practice and clock - self._tuned > RETUNE_SECONDS:
            self.live.retune()
            self._tuned = clock
        strafes = self.live.agent.character.controller.motor.strafe
        self.live.recorder.set(TURN, round(self._turned / seconds, 1) if strafes else 0.0)
        self._steer()
        self.live.advance(seconds)
        self._look[0] = self.live.agent.state.motor.yaw if strafes else self._look[0] - self._turned
        self._turned = 0.0
        self._aim_view(seconds)
        self.area.tag_redraw()

    def leave(self) -> None:
        """Gives the window back. The caller then keeps or closes `live`."""
        self._undo.close()

    def _follower(self) -> FollowCamera:
        controller = self.live.agent.character.controller
        return FollowCamera(controller.camera, self.live.agent.motor.world, controller.motor.height)

    def _steer(self) -> None:
        forward, back, left, right = (name in self._held for name in MOVES)
        self.live.recorder.steer(right - left, forward - back, self._yaw)

    def _aim_view(self, seconds: float) -> None:
        state = self.live.agent.state
        events = [entry.text for entry in state.trace.log[self._heard :] if entry.kind is LogKind.EVENT]
        self._heard = len(state.trace.log)
        view = self._camera.step(
            state.motor.soles, state.motor.yaw, (self._look[0], self._look[1]), events, state.time, seconds
        )
        self._yaw, rotation = view.yaw, Quaternion(view.rotation)
        self._view.view_rotation, self._view.view_distance = rotation, view.distance
        self._view.view_location = Vector(view.position) + rotation @ Vector((0.0, 0.0, -view.distance))

    def _take_over(self, context: Any) -> ExitStack:
        undo, view, manager = ExitStack(), self._view, context.window_manager
        for name, value in (
            ("view_perspective", view.view_perspective),
            ("view_distance", view.view_distance),
            ("view_location", view.view_location.copy()),
            ("view_rotation", view.view_rotation.copy()),
        ):
            undo.callback(setattr, view, name, value)
        view.view_perspective, space = "PERSP", context.space_data
        undo.callback(setattr, space, "clip_start", space.clip_start)
        space.clip_start = min(space.clip_start, CLIP_START * self.live.agent.motor.settings.height)
        undo.callback(manager.event_timer_remove, manager.event_timer_add(1.0 / 60.0, window=context.window))
        handle = bpy.types.SpaceView3D.draw_handler_add(self._draw, (), "WINDOW", "POST_PIXEL")
        undo.callback(bpy.types.SpaceView3D.draw_handler_remove, handle, "WINDOW")
        context.workspace.status_text_set(self._key_list())
        undo.callback(context.workspace.status_text_set, None)
        Player.current, overlay.paused = self, True
        undo.callback(setattr, Player, "current", None)
        undo.callback(setattr, overlay, "paused", False)
        return undo

    def _key_list(self) -> str:
        def keys(*names: str) -> str:
            return " ".join(pgettext_iface(key_label(self.keys[name]), KEY_CONTEXT) for name in names)

        rows = [(keys("forward", "left", "back", "right"), marked("Move"))]
        rows += [
            (keys(name), BINDINGS[name].label)
            for name in ("run", "jump", "attack", "equip")
            if name not in self._own_keys
        ]
        rows.append((f"{keys('skill_0')}–{keys('skill_6')}", marked("Skills")))
        rows += [(pgettext_iface(key_label(key), KEY_CONTEXT), name) for name, key in self._own_keys.items()]
        ending = (
            [(keys("respawn"), marked("Respawn")), ("Esc", marked("Stop"))]
            if self.practice
            else [("Esc", marked("Keep")), (keys("discard"), marked("Discard"))]
        )
        return "    ".join(f"{key}: {translated(label)}" for key, label in (*rows, *ending))

    def _draw(self) -> None:
        context: Any = bpy.context
        if context.region_data != self._view:
            return
        state, scale = self.live.agent.state, context.preferences.system.ui_scale
        lines = (
            f"{translated('Practice' if self.practice else 'Recording')}  {state.time:.1f} s",
            f"{translated('State')}: {', '.join(machine.state for machine in state.machines)}",
            f"{translated('Skills')}: {', '.join(instance.skill.name for instance in state.skills.running)}",
            f"{translated('Speed')}: {_with_unit(state.motor.ground_speed, context.scene)}",
        )
        blf.size(0, 14 * scale)
        blf.enable(0, blf.SHADOW)
        blf.color(0, 1.0, 1.0, 1.0, 1.0)
        for number, line in enumerate(reversed(lines)):
            blf.position(0, 70 * scale, (24 + 20 * number) * scale, 0.0)
            blf.draw(0, line)
        blf.disable(0, blf.SHADOW)


def _with_unit(speed: float, scene: Any) -> str:
    units = scene.unit_settings
    return bpy.utils.units.to_string(units.system, "VELOCITY", speed * units.scale_length, precision=3)


def playing() -> AgentState | None:
    return Player.current.live.agent.state if Player.current else None


handlers = Handlers()


@handlers.on("load_pre", "undo_pre", "save_pre")
def stop(*_: Any) -> None:
    """Ends play and keeps nothing."""
    if player := Player.current:
        player.leave()
        player.live.close()


@handlers.on(*REPLACED)
def _recover(*_: Any) -> None:
    wake_all()


def register() -> None:
    handlers.register()


def unregister() -> None:
    stop()
    handlers.unregister()
