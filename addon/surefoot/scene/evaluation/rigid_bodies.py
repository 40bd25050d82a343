"""Solves a rigid scene with Blender's own rigid bodies, in a scratch scene."""

import math
from typing import Any

import bpy
import numpy as np

from ...engine.maths import rotations
from ...engine.maths.arrays import Array
from ...engine.physics.rigid import RigidBody, RigidJoint, RigidScene, RigidTrack
from ...engine.physics.settling import settling
from ..actions.slots import CurveMaker, assign
from ..actions.write import write_keys
from .scratch import ScratchScene

STEPS_PER_SECOND, ITERATIONS = 900, 30
NEUTRAL_FRAMES = 4
"""Joints take their zero from the first frames, in a race between threads, so the bodies wait there."""
HAND_OVER = NEUTRAL_FRAMES + 3
"""A kinematic body keeps the velocity of its last frame, so two frames lead in."""
FRICTION, ANGULAR_DAMPING, MARGIN = 0.8, 0.6, 0.003
GRIP_SECONDS = 0.1
"""Friction sets in over this long, or a planted foot would jolt the body at the hand-over."""
BODY_GROUP, GHOST_GROUP = 0, 1


def solve_rigid(rigid: RigidScene) -> list[RigidTrack]:
    with ScratchScene("Surefoot Ragdoll") as scratch:
        matrices, moments = _run(scratch, _Builder(scratch, rigid).build(), rigid)
    tracks = (
        RigidTrack(one[:, :3, 3], rotations.continuous(rotations.from_matrix(one)))
        for one in matrices.swapaxes(0, 1)
    )
    return [track.at(moments) for track in tracks]


def _run(scratch: ScratchScene, bodies: list[Any], rigid: RigidScene) -> tuple[Array, Array]:
    """[frame, body, 4, 4] until the bodies have settled, and which moment of those each frame shows."""
    matrices = np.empty((rigid.frames, len(bodies), 4, 4))
    for frame in range(1, HAND_OVER + rigid.frames):
        scratch.scene.frame_set(frame)
        if (number := frame - HAND_OVER) < 0:
            continue
        matrices[number] = [scratch.evaluated(body).matrix_world for body in bodies]
        if (moments := settling(rigid, matrices[: number + 1])) is not None:
            return matrices[: number + 1], moments
    return matrices, np.arange(rigid.frames)


def _context() -> Any:
    return bpy.context


class _Builder:
    def __init__(self, scratch: ScratchScene, rigid: RigidScene) -> None:
        self._scratch, self._rigid, scene = scratch, rigid, scratch.scene
        scene.render.fps = math.ceil(rigid.fps)
        scene.render.fps_base, scene.gravity = scene.render.fps / rigid.fps, (0.0, 0.0, -rigid.gravity)
        with _context().temp_override(scene=scene):
            bpy.ops.rigidbody.world_add()
        self._world = world = scene.rigidbody_world
        world.collection = scratch.own(bpy.data.collections.new("Bodies"))
        world.constraints = scratch.own(bpy.data.collections.new("Joints"))
        world.substeps_per_frame, world.solver_iterations = (
            math.ceil(STEPS_PER_SECOND / rigid.fps),
            ITERATIONS,
        )
        scene.frame_end = world.point_cache.frame_end = HAND_OVER + rigid.frames

    def build(self) -> list[Any]:
        rigid = self._rigid
        for obstacle in rigid.obstacles:
            made = self._solid(obstacle.vertices, obstacle.triangles, "MESH")
            made.rigid_body.type, made.rigid_body.kinematic = "PASSIVE", obstacle.track is not None
            if obstacle.track:
                self._key(made, obstacle.track, None)
        bodies = [self._body(body) for body in rigid.bodies]
        for joint in rigid.joints:
            self._limit(
                self._constraint(
                    "GENERIC", bodies[joint.parent], bodies[joint.child], joint.position, joint.axes
                ),
                joint,
            )
        for first, second in rigid.overlapping:
            self._constraint("GENERIC", bodies[first], bodies[second], np.zeros(3), rotations.IDENTITY)
        for body, made in zip(rigid.bodies, bodies, strict=True):
            if body.free and body.pull:
                self._follow(body, made)
        return bodies

    def _solid(self, vertices: Array, triangles: Array, shape: str, group: int = BODY_GROUP) -> Any:
        mesh = self._scratch.own(bpy.data.meshes.new("Solid"))
        mesh.from_pydata(vertices.tolist(), [], triangles.tolist())
        made = self._scratch.add_object("Solid", mesh)
        self._world.collection.objects.link(made)
        physics = made.rigid_body
        physics.collision_shape, physics.friction, physics.mesh_source = shape, FRICTION, "BASE"
        physics.use_margin, physics.collision_margin = True, MARGIN
        physics.collision_collections = [number == group for number in range(20)]
        return made

    def _body(self, body: RigidBody) -> Any:
        made = self._solid(body.hull, np.empty((0, 3)), "CONVEX_HULL")
        physics = made.rigid_body
        physics.mass, physics.kinematic, physics.linear_damping, physics.angular_damping = (
            body.mass,
            True,
            0.0,
            ANGULAR_DAMPING,
        )
        track = RigidTrack(*(part[:2] for part in body.track)) if body.free else body.track
        maker = self._key(made, track, body.neutral)
        if body.free:
            frames = np.array([HAND_OVER, HAND_OVER + 1.0])
            write_keys(maker.new("rigid_body.kinematic", 0, ""), frames, np.array([1.0, 0.0]), stepped=True)
            frames = HAND_OVER + np.array([1.0, 1.0 + GRIP_SECONDS * self._rigid.fps])
            write_keys(maker.new("rigid_body.friction", 0, ""), frames, np.array([0.0, FRICTION]))
        return made

    def _follow(self, body: RigidBody, made: Any) -> None:
        """Springs to a ghost that plays the animation. Blender's motors do not track a pose."""
        ghost = self._solid(body.hull, np.empty((0, 3)), "SPHERE", GHOST_GROUP)
        ghost.rigid_body.mass, ghost.rigid_body.kinematic = body.mass, True
        self._key(ghost, body.track, body.neutral)
        spring = self._constraint("GENERIC_SPRING", ghost, made, body.neutral, rotations.IDENTITY)
        for kind, stiffness in (("ang_", body.pull), ("", body.hold)):
            for axis in "xyz" if stiffness else "":
                setattr(spring, f"use_spring_{kind}{axis}", True)
                setattr(spring, f"spring_stiffness_{kind}{axis}", stiffness)
                setattr(spring, f"spring_damping_{kind}{axis}", stiffness * body.damping)

    def _key(self, made: Any, track: RigidTrack, neutral: Array | None) -> CurveMaker:
        values = np.hstack(track)
        waiting = values[0] if neutral is None else np.concatenate([neutral, rotations.IDENTITY])
        values = np.vstack([np.tile(waiting, (NEUTRAL_FRAMES, 1)), values[:1], values])
        made.rotation_mode, made.location, made.rotation_quaternion = "QUATERNION", waiting[:3], waiting[3:]
        action = self._scratch.own(bpy.data.actions.new("Track"))
        maker, frames = CurveMaker(action, made), np.arange(1.0, len(values) + 1)
        for column, series in enumerate(values.T):
            path, index = ("location", column) if column < 3 else ("rotation_quaternion", column - 3)
            write_keys(maker.new(path, index, ""), frames, series)
        assign(made, action)
        return maker

    def _constraint(self, kind: str, first: Any, second: Any, position: Array, axes: Array) -> Any:
        made = self._scratch.add_object("Joint", None)
        made.rotation_mode, made.location, made.rotation_quaternion = "QUATERNION", position, axes
        self._world.constraints.objects.link(made)
        if made.rigid_body_constraint is None:
            with _context().temp_override(scene=self._scratch.scene, object=made, active_object=made):
                bpy.ops.rigidbody.constraint_add()
        constraint = made.rigid_body_constraint
        constraint.type, constraint.object1, constraint.object2, constraint.disable_collisions = (
            kind,
            first,
            second,
            True,
        )
        return constraint

    @staticmethod
    def _limit(constraint: Any, joint: RigidJoint) -> None:
        """Blender's angles are those of the parent as the child sees it, so their signs are the other way."""
        for axis, (lowest, highest) in zip("xyz", joint.limits.T.tolist(), strict=True):
            for kind, lower, upper in (("lin", 0.0, 0.0), ("ang", -highest, -lowest)):
                setattr(constraint, f"use_limit_{kind}_{axis}", True)
                setattr(constraint, f"limit_{kind}_{axis}_lower", lower)
                setattr(constraint, f"limit_{kind}_{axis}_upper", upper)
