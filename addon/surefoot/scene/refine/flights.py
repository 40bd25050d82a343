"""Finds the flights in whatever plays, and lays their true arcs over them."""

from typing import Any, NamedTuple

import bpy
import numpy as np
from bpy.types import Action, Object, Scene

from ...engine.anatomy.masses import masses_of
from ...engine.anatomy.rig import RigMap
from ...engine.errors import SurefootError
from ...engine.jumps.arcs import find_flights, steady_turns, true_arc
from ...engine.maths import rotations
from ...engine.maths.arrays import Array, length
from ...engine.model.arcs import ArcFix, ArcFixes
from ...engine.pose.editing import move_rigidly, turning_about
from ...engine.pose.kinematics import forward
from ...engine.pose.skeleton import OBJECT
from ..character.sessions import Session
from ..data import properties
from ..data.store import read_controller, readable_store, store_of
from ..evaluation.frames import sample_frames
from ..nla import without_polish
from ..timeline import frame_rate
from .played import frames_between, overlay_action, played_poses

OTHER_HEIGHT = 0.5
"""Legs by which the true arc may peak higher or lower than the keys, without a warning."""


class ArcView(NamedTuple):
    """One flight, frame by frame."""

    frames: Array
    points: Array
    """[frame, mass, 3]"""
    centres: Array
    arc: Array
    leg: float

    @property
    def off_arc(self) -> float:
        """In legs."""
        return float(length(self.centres - self.arc).max()) / self.leg

    @property
    def label(self) -> str:
        return f"{self.frames[0]:.0f}-{self.frames[-1]:.0f}"


class Weigher:
    """Reads where a rig's masses are, as Blender plays it."""

    def __init__(self, rig: Object, scene: Scene, rig_map: RigMap) -> None:
        self._rig, self._scene, self._map = rig, scene, rig_map
        self.masses, self.fps = masses_of(rig_map), frame_rate(scene)
        scale = read_controller(rig).motor.gravity_scale if readable_store(rig).format else 1.0
        self.gravity = -scene.gravity[2] * scale * scene.use_gravity
        if self.gravity <= 0.0:
            raise SurefootError("There is no gravity to fall by: turn on the scene's, and point it downward")

    def flights(self, fix: ArcFix) -> list[ArcView]:
        if fix.end <= fix.start:
            raise SurefootError(f"It ends on frame {fix.end}, and starts on {fix.start}: end it later")
        frames, legs = frames_between(fix.start, fix.end), self._map.legs
        points, column = self._points(frames), self.masses.bones.index
        if legs:
            joints = points[:, [[column(bone) for bone in one.bones[:3]] for one in legs]]
            leg = float(length(np.diff(joints, axis=2)).sum(axis=2).mean())
        else:
            leg = 0.5 * max(float(np.ptp(points[0], axis=0).max()), max(self._rig.dimensions[:]))
        feet = points[:, [column(bone) for one in legs for bone in (one.end, one.ball)] or slice(None)]
        spans = [slice(first, last + 1) for first, last in find_flights(points, feet, self.fps, leg)]
        return [self._view(frames[span], points[span], leg) for span in spans]

    def again(self, flight: ArcView) -> ArcView:
        """The same frames, as they play now."""
        return self._view(flight.frames, self._points(flight.frames), flight.leg)

    def _view(self, frames: Array, points: Array, leg: float) -> ArcView:
        centres = self.masses.shares @ points
        return ArcView(frames, points, centres, true_arc(centres, self.fps, self.gravity), leg)

    def _points(self, frames: Array) -> Array:
        skeleton = self._map.skeleton

        def read() -> list[Array]:
            posed: Any = self._rig.evaluated_get(bpy.context.evaluated_depsgraph_get())

            def joint(bone: int) -> Array:
                if bone == OBJECT:
                    return np.array(posed.matrix_world)
                if skeleton.bones[bone].stands_in:
                    return np.asarray(joint(skeleton.bones[bone].parent) @ skeleton.offsets[bone])
                return np.array(posed.matrix_world @ posed.pose.bones[skeleton.bones[bone].name].matrix)

            return [joint(bone)[:3, 3] for bone in self.masses.bones]

        return np.array(list(sample_frames(self._scene, frames, read)))


def read_fixes(rig: Object) -> tuple[ArcFix, ...]:
    return properties.read(readable_store(rig).arcs, ArcFixes).fixes


def has_fixes(rig: Object) -> bool:
    return bool(store_of(rig).arcs.fixes)


def no_flight(fix: ArcFix) -> str:
    return f"The body does not leave the ground in frames {fix.start}-{fix.end}: choose frames round a jump"


def arcs_action(session: Session, messages: list[str]) -> Action | None:
    """Moves the top bones, so the object stays as it is keyed."""
    rig, skeleton = session.rig, session.bound.skeleton
    weigher = Weigher(rig, session.scene, session.bound.character.rig)
    with without_polish(rig):
        found = [(fix, weigher.flights(fix)) for fix in read_fixes(rig)]
    messages += [no_flight(fix) for fix, flights in found if not flights]
    if not (ends := [end for _, flights in found for one in flights for end in one.frames[[0, -1]]]):
        return None
    frames = frames_between(min(ends), max(ends))
    centres, shifts = np.zeros((2, len(frames), 3))
    turns = np.tile(rotations.IDENTITY, (len(frames), 1))
    for fix, flights in found:
        for flight in flights:
            rows = (flight.frames - frames[0]).astype(int)
            centres[rows], shifts[rows] = flight.centres, flight.arc - flight.centres
            messages += _height_warnings(flight, weigher)
            if fix.angular_momentum:
                turns[rows] = _steadied(flight, weigher, messages)
    played, spaces = played_poses(session, frames)
    poses, tops = played.copy(), skeleton.roots or [OBJECT]
    move_rigidly(skeleton, poses, forward(skeleton, poses, tops), tops, turning_about(centres, turns, shifts))
    return overlay_action(session, "Arcs", frames, poses, played, spaces)


def _steadied(flight: ArcView, weigher: Weigher, messages: list[str]) -> Array:
    turns = steady_turns(flight.points, weigher.masses.shares)
    if turns is None:
        messages.append(f"No steady spin joins the poses of frames {flight.label}: it turns as keyed")
    return rotations.IDENTITY if turns is None else turns


def _height_warnings(flight: ArcView, weigher: Weigher) -> list[str]:
    keyed, true = flight.centres[:, 2].max(), flight.arc[:, 2].max()
    if abs(keyed - true) < OTHER_HEIGHT * flight.leg:
        return []
    seconds = np.sqrt(2.0 * (keyed - flight.centres[[0, -1], 2]) / weigher.gravity).sum()
    return [
        f"The true arc of frames {flight.label} peaks {abs(keyed - true) / flight.leg:.1f} legs "
        f"{'lower' if true < keyed else 'higher'} than the keys. To keep their height, make the flight last "
        f"{seconds * weigher.fps:.0f} frames"
    ]
