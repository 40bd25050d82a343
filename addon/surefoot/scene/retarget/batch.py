"""Retargets many clips in one go: a source's actions, or a folder of files."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

import bpy
from bpy.types import Action, Object, Scene, ViewLayer

from ...engine.errors import SurefootError
from ...engine.jobs import Job
from ...engine.model.retargeting import Retargeting
from ..actions.slots import held_actions
from ..character.setup import check_rig, fitting_actions
from ..data import properties
from ..data.store import readable_store, store_of
from ..io.clip_import import own_name
from ..io.importing import IMPORTERS, imported
from . import bone_maps
from .retargeting import ORIGIN, Retargeted, retarget, take_place_of_earlier

CLIP_FILES = [ending for ending in IMPORTERS if ending != ".blend"]


@dataclass
class Batch:
    """Until it is finished, its results have working names and replace no earlier ones."""

    target: Object
    scene: Scene
    view_layer: ViewLayer
    settings: Retargeting
    results: dict[str, Retargeted] = field(default_factory=dict)
    """By the name of the clip that each was made from."""
    problems: list[str] = field(default_factory=list)

    @property
    def lines(self) -> list[str]:
        """One for each result."""
        return [". ".join([f"{r.action.name}: {r.summary}", *r.messages]) for r in self.results.values()]

    @property
    def summary(self) -> str:
        failed = f"; {len(self.problems)} failed" if self.problems else ""
        return f"Retargeted {len(self.results)} clip{'s' * (len(self.results) != 1)}{failed}"

    def add(self, name: str, source: Object, action: Action, rate: float) -> None:
        """`rate` is that of the action's keys; 0 keeps it frame for frame."""
        settings = replace(self.settings, source_rate=rate)
        working_name = f"Surefoot Batch {len(self.results)}"
        self.results[name] = retarget(
            self.target, source, self.scene, self.view_layer, action, working_name, False, settings
        )

    @contextmanager
    def attempt(self, name: str) -> Iterator[None]:
        """Bad input is noted under that name, and the batch goes on."""
        try:
            yield
        except SurefootError as error:
            self.problems.append(str(error) if f'"{name}"' in str(error) else f'"{name}": {error}')


@contextmanager
def open_batch(
    target: Object, scene: Scene, view_layer: ViewLayer, short_names: bool = False
) -> Iterator[Batch]:
    """A batch with the target's settings. If it is cancelled or nothing comes of it, nothing changes."""
    check_rig(target)
    settings = properties.read(readable_store(target).retargeting, Retargeting)
    batch = Batch(target, scene, view_layer, replace(settings, maps=()))
    standing = {rig: store_of(rig).standing for rig in bpy.data.objects if rig.type == "ARMATURE"}
    try:
        yield batch
        if batch.problems and not batch.results:
            raise SurefootError("\n".join(batch.problems))
    except BaseException:
        bpy.data.batch_remove([result.action for result in batch.results.values()])
        properties.write(store_of(target).retargeting, settings)
        for rig, pose in standing.items():
            if store_of(rig).standing != pose:
                store_of(rig).standing = pose
        raise
    for name, result in batch.results.items():
        result.action.use_fake_user = True
        take_place_of_earlier(result.action, f"{name} ({target.name})", name if short_names else "")


def retarget_actions(target: Object, source: Object, scene: Scene, view_layer: ViewLayer) -> Job[Batch]:
    actions = actions_of(bone_maps.check_source(target, source), target)
    if not actions:
        raise SurefootError(f'No action animates the bones of "{source.name}": import its clips')
    with open_batch(target, scene, view_layer) as batch:
        for number, action in enumerate(actions):
            yield number / len(actions)
            with batch.attempt(action.name):
                batch.add(action.name_full, source, action, batch.settings.source_rate)
    return batch


def actions_of(source: Object, target: Object) -> list[Action]:
    """Where the rigs share bone names, the target's actions and earlier results fit the source too."""
    foreign = held_actions(target) - held_actions(source)
    return [
        action
        for action in fitting_actions(source)
        if action not in foreign and not action.get(ORIGIN, "").endswith(f" ({target.name})")
    ]


def clip_files(folder: Path) -> list[Path]:
    """The BVH, FBX and glTF files directly in the folder, by name; at least one."""
    try:
        found = [path for path in folder.iterdir() if path.suffix.lower() in CLIP_FILES and path.is_file()]
    except OSError as error:
        raise SurefootError(
            f'Cannot read the folder "{folder}" ({error.strerror}): choose another'
        ) from error
    if not found:
        raise SurefootError(f'"{folder}" has no file that ends in {", ".join(CLIP_FILES)}: choose another')
    return sorted(found)


def retarget_files(target: Object, paths: Sequence[Path], scene: Scene, view_layer: ViewLayer) -> Job[Batch]:
    """Results are named after their files, and play at the speed at which they were recorded."""
    stems = [path.stem for path in paths]
    with open_batch(target, scene, view_layer, short_names=True) as batch:
        for number, path in enumerate(paths):
            yield number / len(paths)
            with batch.attempt(path.name):
                for done in _add_file(batch, path, path.stem if stems.count(path.stem) == 1 else path.name):
                    yield (number + done) / len(paths)
    return batch


def _add_file(batch: Batch, path: Path, label: str) -> Job[None]:
    with imported(path, batch.scene, batch.view_layer) as arrival:
        # An action that fits several armatures goes to the one that holds it, or else to the largest.
        rigs = sorted(arrival.armatures, key=lambda rig: len(rig.pose.bones if rig.pose else ()))
        fits = [(action, rig) for rig in rigs for action in fitting_actions(rig) if action in arrival.actions]
        clips = dict(fits) | {action: rig for action, rig in fits if action in held_actions(rig)}
        if not clips:
            raise SurefootError(f'"{path.name}" has no animated armature: export it with its animation')
        try:
            for number, (action, source) in enumerate(clips.items()):
                yield number / len(clips)
                name = label if len(clips) == 1 else f"{label} {own_name(action, source, arrival)}"
                with batch.attempt(path.name):
                    unique = f"{name} {number + 1}" if name in batch.results else name
                    batch.add(unique, source, action, arrival.frame_rate)
        finally:
            for source in rigs:
                bone_maps.forget_map(batch.target, source)
