"""A throwaway scene, for evaluating things without touching the user's."""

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

    def close(self) -> None:
        bpy.data.batch_remove(self._owned)
        self._owned.clear()

    def _link(self, made: Object) -> Object:
        self.scene.collection.objects.link(self.own(made))
        return made
