"""Which bones of a rig depend on which, through its constraints and drivers."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import bpy
from bpy.types import Armature, Object, PoseBone

from ...engine.pose.skeleton import Skeleton
from ..evaluation.scratch import ScratchScene
from .armature import pose_bones

_BONE_IN_PATH = re.compile(r'bones\["((?:[^"\\]|\\.)*)"\]')


def indirect_bones(rig: Object, skeleton: Skeleton) -> set[int]:
    """Those that a constraint or a driver moves."""
    found = {number for number, bone in enumerate(skeleton.bones) if bone.constrained}
    names = [name for driver in _drivers(rig) if _is_channel(driver) for name in _named(driver.data_path)]
    names += [moved.name for bone in pose_bones(rig) for moved in _solved_with(bone)]
    return found | {skeleton.index[name] for name in names if name in skeleton.index}


def depended_on(rig: Object, bones: Iterable[str]) -> frozenset[str]:
    """The bones, and all others that have a say in where they are."""
    sources: dict[str, set[str]] = defaultdict(set)
    curved = _followed_curves(rig)
    for bone in pose_bones(rig):
        sources[bone.name].update(_sources(bone, bone.name in curved))
        for moved in _solved_with(bone):
            sources[moved.name].add(bone.name)
    for driver in (*_drivers(rig), *_drivers(rig.data)):
        if _bends_in_vain(driver, curved):
            continue
        for target in _targets(driver):
            # What drives no bone in particular, under the name "", may drive any.
            for name in _named(driver.data_path) or [""]:
                sources[name].update([target.bone_target, *_named(target.data_path)])
    found, waiting = set(), ["", *bones]
    for name in waiting:
        if name not in found:
            found.add(name)
            waiting.extend(sources[name])
    return frozenset(found & {bone.name for bone in pose_bones(rig)})


def detach_data(copy: Any, rig: Object, always: bool = False) -> Armature | None:
    """Gives a copy of the rig armature data of its own, `always` or if that has drivers. Returns it.

    They read the rig itself, so evaluating the copy would pose the rig too, at another frame.
    """
    if not (always or _drivers(rig.data)):
        return None
    data = copy.data = copy.data.copy()
    for driver in _drivers(data):
        for target in _targets(driver):
            if target.id == rig:
                target.id = copy
    return data


def keep_only(copy: Any, bones: frozenset[str], scratch: ScratchScene) -> None:
    """Deletes all other bones, with their drivers, from a copy that has armature data of its own."""
    curved = _followed_curves(copy)
    for owner in (copy, copy.data):
        if owner.override_library:
            owner.make_local()
        for driver in _drivers(owner):
            if not bones.issuperset(_named(driver.data_path)) or _bends_in_vain(driver, curved):
                owner.animation_data.drivers.remove(driver)
    for bone in pose_bones(copy):
        bone.custom_shape = None
    with scratch.editing(copy):
        for bone in list(copy.data.edit_bones):
            if bone.name not in bones:
                copy.data.edit_bones.remove(bone)
            elif bone.name not in curved:
                bone.bbone_segments = 1


def _followed_curves(rig: Object) -> set[str]:
    """The bones whose bendy shape a constraint reads. That of any other moves no joint."""
    constraints: list[Any] = [constraint for bone in pose_bones(rig) for constraint in bone.constraints]
    names = {one.subtarget for one in constraints if getattr(one, "use_bbone_shape", False)}
    return names | {target.subtarget for one in constraints for target in getattr(one, "targets", ())}


def _bends_in_vain(driver: Any, curved: set[str]) -> bool:
    return ".bbone_" in driver.data_path and curved.isdisjoint(_named(driver.data_path))


def _sources(bone: Any, is_curved: bool) -> Iterator[str]:
    others = [bone.parent]
    if is_curved and bone.bone.bbone_segments > 1:
        others += [bone.bbone_custom_handle_start, bone.bbone_custom_handle_end, *bone.bone.children]
    yield from (other.name for other in others if other)
    for constraint in bone.constraints:
        for holder in (constraint, *getattr(constraint, "targets", ())):
            yield from (
                getattr(holder, name, "") for name in ("subtarget", "pole_subtarget", "space_subtarget")
            )


def _solved_with(bone: PoseBone) -> Iterator[PoseBone]:
    """The chain that its IK turns."""
    for constraint in bone.constraints:
        if constraint.enabled and constraint.type in ("IK", "SPLINE_IK"):
            yield from (bone, *bone.parent_recursive[: getattr(constraint, "chain_count", 0) or None])


def _drivers(owner: Any) -> list[Any]:
    return list(owner.animation_data.drivers) if owner.animation_data else []


def _targets(driver: Any) -> list[Any]:
    return [target for variable in driver.driver.variables for target in variable.targets]


def _is_channel(driver: Any) -> bool:
    return bool(driver.data_path.rpartition(".")[2].startswith(("location", "rotation_", "scale")))


def _named(path: str) -> list[str]:
    return [bpy.utils.unescape_identifier(name) for name in _BONE_IN_PATH.findall(path)]
