"""Hands functions to Blender to call, and takes them all back."""

from collections.abc import Callable
from contextlib import ExitStack
from typing import Any, Literal, TypeVar

import bpy

Function = TypeVar("Function", bound=Callable[..., None])
DrawStage = Literal["POST_VIEW", "POST_PIXEL"]

UPDATED = ("depsgraph_update_post", "frame_change_post")
"""The events after which anything in the scene may be different."""
REPLACED = ("undo_post", "redo_post", "load_post")
"""The events after which no data-block that was held may be used."""


class Handlers:
    """A module's app handlers, viewport drawing, timers and view settings, which exist while registered."""

    def __init__(self) -> None:
        self._listeners: list[tuple[str, Callable[..., None]]] = []
        self._painters: list[tuple[DrawStage, Callable[..., None]]] = []
        self._timers: set[Callable[[], float | None]] = set()
        self._settings: dict[str, Any] = {}
        self._undo: ExitStack | None = None

    @property
    def registered(self) -> bool:
        return self._undo is not None

    def on(self, *events: str) -> Callable[[Function], Function]:
        """A decorator: calls the function on these events of `bpy.app.handlers`, in any file."""

        def add(function: Function) -> Function:
            bpy.app.handlers.persistent(function)
            self._listeners += [(event, function) for event in events]
            return function

        return add

    def draws(self, stage: DrawStage) -> Callable[[Function], Function]:
        """A decorator: calls the function whenever a 3D viewport is drawn."""

        def add(function: Function) -> Function:
            self._painters.append((stage, function))
            return function

        return add

    def setting(self, name: str, definition: Any) -> None:
        """Gives the window manager that property, which no file stores."""
        self._settings[name] = definition

    def call_later(self, function: Callable[[], float | None], seconds: float) -> None:
        """Calls the function, unless it is waiting to be called already. It may return when to call again."""
        if self.registered and not bpy.app.timers.is_registered(function):
            self._timers.add(function)
            bpy.app.timers.register(function, first_interval=seconds)

    def register(self) -> None:
        self.unregister()
        self._undo = undo = ExitStack()
        for name, definition in self._settings.items():
            setattr(bpy.types.WindowManager, name, definition)
            undo.callback(delattr, bpy.types.WindowManager, name)
        for event, function in self._listeners:
            listeners = getattr(bpy.app.handlers, event)
            listeners.append(function)
            undo.callback(_remove, listeners, function)
        for stage, function in self._painters:
            handle = bpy.types.SpaceView3D.draw_handler_add(function, (), "WINDOW", stage)
            undo.callback(bpy.types.SpaceView3D.draw_handler_remove, handle, "WINDOW")

    def unregister(self) -> None:
        for function in filter(bpy.app.timers.is_registered, self._timers):
            bpy.app.timers.unregister(function)
        self._timers.clear()
        if self._undo is not None:
            self._undo.close()
            self._undo = None


def _remove(listeners: list[Any], function: Callable[..., None]) -> None:
    """A user's script may have cleared the list."""
    if function in listeners:
        listeners.remove(function)


def is_listening(event: str, function: Callable[..., None]) -> bool:
    """Whether Blender will call the function on that event."""
    return function in getattr(bpy.app.handlers, event)
