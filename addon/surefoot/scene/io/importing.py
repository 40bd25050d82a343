"""Brings a file in with Blender's own importers, and takes away again whatever is not kept."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import bpy
from bpy.types import ID, Action, Collection, Object, Scene, ViewLayer

from ...engine.errors import SurefootError
from ..timeline import frame_rate, go_to


@dataclass(frozen=True, eq=False)
class Arrival:
    objects: list[Object]
    actions: list[Action]
    frame_rate: float
    """How many frames of its actions make a second."""
    kept: set[ID] = field(default_factory=set)

    @property
    def armatures(self) -> list[Object]:
        return [found for found in self.objects if found.type == "ARMATURE"]

    def keep(self, *blocks: ID) -> None:
        """These stay, with all that they use. Objects go into the active collection."""
        self.kept.update(blocks)


@contextmanager
def imported(path: Path, scene: Scene, view_layer: ViewLayer) -> Iterator[Arrival]:
    """Yields what the file holds, in a scene whose clock, selection and mode are as they were.

    `scene` and `view_layer` are the context's. Only what arrived is removed, not what the caller makes.
    An error keeps nothing.
    """
    importer = _importer_for(path)
    before, kept = _all_blocks(), set[ID]()
    try:
        with _clock_restored(scene), selection_restored(view_layer), _own_collection(scene, view_layer):
            rate = _run(importer, path, scene)
            if importer is _fbx:
                _disconnect([found for found in view_layer.objects if found not in before], view_layer)
    except BaseException:
        _remove(_all_blocks() - before)
        raise
    new = _all_blocks() - before
    try:
        view_layer.update()
        objects = [found for found in bpy.data.objects if found in new]
        arrival = Arrival(objects, [action for action in bpy.data.actions if action in new], rate)
        yield arrival
        kept = _with_all_they_use(arrival.kept, new)
    finally:
        _remove(new - kept)
        home: Any = view_layer.active_layer_collection
        for block in kept:
            if isinstance(block, Object) and block.name not in scene.objects:
                home.collection.objects.link(block)
        view_layer.update()


def open_file(path: Path) -> None:
    """In place of the current file. A .blend is opened without its scripts; the others are imported."""
    importer = _importer_for(path)
    bpy.ops.wm.read_homefile(use_empty=True)
    scene: Any = bpy.context.scene
    _run(_open_blend if importer is _blend else importer, path, scene)


def _open_blend(path: str, scene: Scene) -> float:
    _expect_finished(bpy.ops.wm.open_mainfile(filepath=path, load_ui=False, use_scripts=False))
    opened: Any = bpy.context.scene
    return frame_rate(opened)


def _fbx(path: str, scene: Scene) -> float:
    _expect_finished(bpy.ops.import_scene.fbx(filepath=path, use_image_search=False))
    return frame_rate(scene)


def _disconnect(objects: list[Any], view_layer: ViewLayer) -> None:
    """The FBX importer connects bones that merely touch, and Blender then ignores their location keys."""
    for rig in (found for found in objects if found.type == "ARMATURE"):
        if any(bone.use_connect for bone in rig.data.bones):
            view_layer.objects.active = rig
            _set_mode(view_layer, "EDIT")
            for bone in rig.data.edit_bones:
                bone.use_connect = False
            _set_mode(view_layer, "OBJECT")


def _gltf(path: str, scene: Scene) -> float:
    scene.render.fps_base = 1.0  # Versions of the importer disagree on what a base means.
    _expect_finished(bpy.ops.import_scene.gltf(filepath=path))
    return frame_rate(scene)


def _bvh(path: str, scene: Scene) -> float:
    _expect_finished(bpy.ops.import_anim.bvh(filepath=path, update_scene_fps=True))
    return frame_rate(scene)


def _blend(path: str, scene: Scene) -> float:
    libraries: Any = bpy.data.libraries
    with libraries.load(path) as (theirs, ours):
        ours.objects, ours.actions, ours.scenes = theirs.objects, theirs.actions, theirs.scenes
    collection: Any = bpy.context.collection
    for found in filter(None, ours.objects):
        collection.objects.link(found)
    return frame_rate(max(ours.scenes, key=lambda other: len(other.objects), default=scene))


Importer = Callable[[str, Scene], float]
"""Returns the frame rate of the keys that it made."""
IMPORTERS: dict[str, Importer] = {".fbx": _fbx, ".glb": _gltf, ".gltf": _gltf, ".bvh": _bvh, ".blend": _blend}


def _importer_for(path: Path) -> Importer:
    if not path.is_file():
        raise SurefootError(f'There is no file "{path}": check its name and its folder')
    if path.suffix.lower() not in IMPORTERS:
        raise SurefootError(f'Cannot import "{path.name}": choose a file that ends in {", ".join(IMPORTERS)}')
    return IMPORTERS[path.suffix.lower()]


def _run(importer: Importer, path: Path, scene: Scene) -> float:
    try:
        with redirect_stdout(io.StringIO()):
            return importer(str(path), scene)
    except AttributeError as error:
        raise SurefootError(
            f'Cannot import "{path.name}": enable its importer in Preferences > Add-ons ({error})'
        ) from error
    except (RuntimeError, OSError, ValueError) as error:
        lines = [line for line in str(error).strip().splitlines() if not line.startswith("Location:")]
        cause = lines[-1].removeprefix("Error: ").rstrip(".") if lines else "no reason given"
        raise SurefootError(f'Cannot import "{path.name}" ({cause}): export or download it again') from error


def _expect_finished(outcome: Any) -> None:
    if "FINISHED" not in outcome:
        raise RuntimeError("the importer gave up")


@contextmanager
def _clock_restored(scene: Scene) -> Iterator[None]:
    render, frame = scene.render, scene.frame_current_final
    clock = render.fps, render.fps_base, scene.frame_start, scene.frame_end
    try:
        yield
    finally:
        render.fps, render.fps_base, scene.frame_start, scene.frame_end = clock
        if scene.frame_current_final != frame:  # Setting a frame drops a pose that has no keys yet.
            go_to(scene, frame)


@contextmanager
def selection_restored(view_layer: ViewLayer) -> Iterator[None]:
    """Importers need Object Mode, and select what they make."""
    active, selected = view_layer.objects.active, set(view_layer.objects.selected)
    mode = active.mode if active else "OBJECT"
    _set_mode(view_layer, "OBJECT")
    try:
        yield
    finally:
        _set_mode(view_layer, "OBJECT")
        view_layer.update()
        for found in view_layer.objects:
            found.select_set(found in selected, view_layer=view_layer)
        view_layer.objects.active = active
        _set_mode(view_layer, mode)


def _set_mode(view_layer: ViewLayer, mode: Any) -> None:
    if view_layer.objects.active and view_layer.objects.active.mode != mode:
        bpy.ops.object.mode_set(mode=mode)


@contextmanager
def _own_collection(scene: Scene, view_layer: ViewLayer) -> Iterator[None]:
    """Importers fail in a collection that is hidden, as the active one may be."""
    layer: Any = view_layer
    active, collection = layer.active_layer_collection.collection, bpy.data.collections.new("Surefoot Import")
    scene.collection.children.link(collection)
    layer.active_layer_collection = _place_of(collection, layer.layer_collection)
    try:
        yield
    finally:
        layer.active_layer_collection = _place_of(active, layer.layer_collection)


def _place_of(collection: Collection, branch: Any) -> Any:
    if branch.collection == collection:
        return branch
    return next(filter(None, (_place_of(collection, child) for child in branch.children)), None)


def _all_blocks() -> set[ID]:
    kinds = [entry.identifier for entry in bpy.data.bl_rna.properties if entry.type == "COLLECTION"]
    return {block for kind in kinds for block in getattr(bpy.data, kind)}


def _with_all_they_use(blocks: set[ID], among: set[ID]) -> set[ID]:
    found = set(blocks)
    users = bpy.data.user_map(subset=list(among)) if blocks else {}
    while used := {block for block in users.keys() - found if users[block] & found}:
        found |= used
    return found


def _remove(blocks: set[ID]) -> None:
    # Shape keys go with their meshes. A library stays if something kept is linked from it.
    libraries = [block for block in blocks if isinstance(block, bpy.types.Library)]
    bpy.data.batch_remove([block for block in blocks if block.id_type not in ("KEY", "LIBRARY")])
    for library in libraries:
        if not library.users_id:
            bpy.data.libraries.remove(library)
