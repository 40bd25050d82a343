"""A throwaway scene, for evaluating things without touching the user's."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self

import bpy
from bpy.types import ID, Object, Scene, ViewLayer


class ScratchScene:
    """A scene with its own frame. Closing it, or leaving its `with`, removes it and all that it owns."""

    def __init__(self, name: str = "Surefoot Evaluation", like: Scene | None = None) -> None:
        """It starts empty, or with the settings of the scene it is `like` and sharing that one's objects."""
        self._owned: list[ID] = []
        self.scene: Any = self.own(like.copy() if like else bpy.data.scenes.new(name))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def view_layer(self) -> ViewLayer:
        return self.scene.view_layers[0]

    def own(self, block: Any) -> Any:
        """Makes a data-block go when the scene does, and returns it."""
        self._owned.append(block)
        return block

    def add_object(self, name: str, data: ID | None) -> Any:
        """A new object in the scene. Its data is not owned unless `own` is told."""
        return self._link(bpy.data.objects.new(name, data))

    def add_copy(self, original: Object) -> Any:
        """A copy of an object, which shares its data and is evaluated even if the original is hidden."""
        copy = original.copy()
        copy.hide_viewport = False
        return self._link(copy)

    def evaluated(self, found: Object) -> Any:
        """One of the scene's objects as of the last update or change of frame."""
        return found.evaluated_get(self.scene.view_layers[0].depsgraph)

    @contextmanager
    def editing(self, found: Object) -> Iterator[None]:
        """One of the scene's objects is in Edit Mode inside the `with`. The user's mode stays as it is."""
        self.view_layer.objects.active = found
        context: Any = bpy.context
        with context.temp_override(
            scene=self.scene, view_layer=self.view_layer, active_object=found, object=found
        ):
            bpy.ops.object.mode_set(mode="EDIT")
            try:
                yield
            finally:
                bpy.ops.object.mode_set(mode="OBJECT")

    def close(self) -> None:
        bpy.data.batch_remove(self._owned)
        self._owned.clear()

    def _link(self, made: Object) -> Object:
        self.scene.collection.objects.link(self.own(made))
        return made
