"""The base of operators that may take long: they show progress, and Esc cancels them."""

import time
from typing import Any

from ...engine.errors import SurefootError
from ...engine.jobs import Job, uncollected
from ..translations import translated
from .base import RigOperator

SLICE_SECONDS, PAUSE_SECONDS = 0.25, 0.01
"""How long a job works at a time, and how long Blender then has for events."""


class JobOperator(RigOperator):
    def work(self, context: Any) -> Job[list[str]]:
        """Returns warnings for the user."""
        raise NotImplementedError

    def act(self, context: Any) -> None:
        self._job = self.work(context)
        context.window_manager.progress_begin(0, 100)
        try:
            self._advance(context, float("inf"))
        finally:
            self._job.close()
            context.window_manager.progress_end()

    def invoke(self, context: Any, event: Any) -> set[Any]:
        self._job, self._timer = self.work(context), None
        result = self._resume(context)
        if "RUNNING_MODAL" in result:
            self._timer = context.window_manager.event_timer_add(PAUSE_SECONDS, window=context.window)
            context.window_manager.modal_handler_add(self)
        return result

    def modal(self, context: Any, event: Any) -> set[Any]:
        if event.type == "ESC":
            self.cancel(context)
            self.report({"INFO"}, "Cancelled; nothing was changed")
            return {"CANCELLED"}
        # Every other event is swallowed: the scene must not change under a running bake.
        return self._resume(context) if event.type == "TIMER" else {"RUNNING_MODAL"}

    def cancel(self, context: Any) -> None:
        self._job.close()
        if self._timer:
            context.window_manager.event_timer_remove(self._timer)
            context.window_manager.progress_end()
            context.workspace.status_text_set(None)

    def _resume(self, context: Any) -> set[Any]:
        done = None
        try:
            done = self._advance(context, SLICE_SECONDS if context.window else float("inf"))
        except SurefootError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        finally:
            if done is None:
                self.cancel(context)
        if done is None:
            return {"FINISHED"}
        status = f"{translated(self.bl_label)}: {done:.0%}    Esc: {translated('Cancel')}"
        context.workspace.status_text_set(status)
        return {"RUNNING_MODAL"}

    @uncollected()
    def _advance(self, context: Any, seconds: float) -> float | None:
        """Works for about that long. Returns how far it has come, or None once it is done."""
        deadline = time.monotonic() + seconds
        while True:
            try:
                done = next(self._job)
            except StopIteration as finished:
                self.warn(finished.value)
                return None
            context.window_manager.progress_update(round(100 * done))
            if time.monotonic() > deadline:
                return done
