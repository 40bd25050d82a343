"""Play."""

from typing import TYPE_CHECKING, Any

import bpy
from bpy import props

from ...engine.errors import SurefootError
from ...scene.bake.live import Live
from ..viewport.live import Player, stop
from .base import RigOperator

EDGE = 40
"""Pixels from the viewport's edge at which the mouse is put back in the middle."""
POINTER_JUMP = 0.3
"""The share of the viewport beyond which a step of the pointer is no move of the hand."""


class SUREFOOT_OT_play(RigOperator):
    """Steer the character with the keyboard and mouse. Esc keeps the recording as a take, and bakes it"""

    bl_idname = "surefoot.play"
    bl_label = "Play"
    bl_options = {"UNDO"}

    if TYPE_CHECKING:
        practice: bool
    else:
        practice: props.BoolProperty(
            name="Practice",
            description="Record nothing, and leave the sidebar free for tuning",
            options={"SKIP_SAVE"},
        )

    def execute(self, context: Any) -> set[Any]:
        return self.invoke(context, None)

    def invoke(self, context: Any, event: Any) -> set[Any]:
        result = super().execute(context)
        return {"RUNNING_MODAL"} if "FINISHED" in result else result

    def act(self, context: Any) -> None:
        window, area = _viewport(context)
        with context.temp_override(window=window, area=area):
            if context.screen.is_animation_playing:
                raise SurefootError("Stop the timeline's playback first")
            live = Live(self.rig(context), context.scene, context.view_layer, self.practice)
            self._player = Player(context, live, self.practice)
            self._mouse: tuple[int, int] | None = None
            context.window_manager.modal_handler_add(self)

    def modal(self, context: Any, event: Any) -> set[Any]:
        if Player.current is not self._player:
            return {"CANCELLED"}
        running = False
        try:
            result = self._handle(context, event, self._player)
            running = "FINISHED" not in result and "CANCELLED" not in result
        except SurefootError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        finally:
            if not running:
                stop()
        return result

    def cancel(self, context: Any) -> None:
        stop()

    def _handle(self, context: Any, event: Any, player: Player) -> set[Any]:
        actions = [name for name, key in player.keys.items() if key == event.type and not event.is_repeat]
        pressed = event.value == "PRESS"
        if (event.type == "ESC" and pressed) or player.live.recorder.full:
            if self.practice:
                return {"FINISHED"}
            player.leave()
            self.warn(player.live.keep().messages)
            return {"FINISHED"}
        if event.type == "TIMER":
            player.frame()
        elif event.type == "WINDOW_DEACTIVATE":
            player.release_all()
            self._mouse = None
        elif self.practice and _is_over(player.area, "UI", event) and "MOUSE" in event.type:
            self._mouse = None
            player.press("LEFTMOUSE", False)
            return {"PASS_THROUGH"}
        elif event.type == "MOUSEMOVE":
            self._look(context, event, player)
        elif "discard" in actions and pressed and not self.practice:
            self.report({"INFO"}, "The recording was discarded")
            return {"CANCELLED"}
        elif "respawn" in actions and pressed and self.practice:
            player.respawn()
        elif event.value in ("PRESS", "RELEASE") and not event.is_repeat:
            player.press(event.type, pressed)
        return {"RUNNING_MODAL"}

    def _look(self, context: Any, event: Any, player: Player) -> None:
        x, y, area = event.mouse_x, event.mouse_y, player.area
        # A jump of the pointer is the answer to putting it back, not a move of the hand.
        if self._mouse and abs(x - self._mouse[0]) + abs(y - self._mouse[1]) < POINTER_JUMP * min(
            area.width, area.height
        ):
            player.look(x - self._mouse[0], y - self._mouse[1])
        self._mouse = (x, y)
        inside = EDGE < x - area.x < area.width - EDGE and EDGE < y - area.y < area.height - EDGE
        if not inside and not self.practice:
            context.window.cursor_warp(area.x + area.width // 2, area.y + area.height // 2)


def _viewport(context: Any) -> tuple[Any, Any]:
    found = [
        (window, area)
        for window in context.window_manager.windows
        for area in window.screen.areas
        if area.type == "VIEW_3D"
    ]
    if bpy.app.background or not found:
        raise SurefootError(
            "Play needs a window with a 3D viewport: without one, import a take and simulate it"
        )
    return next((pair for pair in found if pair[1] == context.area), found[0])


def _is_over(area: Any, kind: str, event: Any) -> bool:
    regions = (region for region in area.regions if region.type == kind)
    return any(0 <= event.mouse_x - r.x < r.width and 0 <= event.mouse_y - r.y < r.height for r in regions)


CLASSES = (SUREFOOT_OT_play,)
