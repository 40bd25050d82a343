"""Hands a posed body over to a rigid-body solver, and reads the result back as poses."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ..anatomy.rig import Rig
from ..collision.shapes import Collider
from ..collision.world import World
from ..ik.limbs import turn_limb, wrist_of
from ..maths import rotations
from ..maths.arrays import TINY, UP, Array, length, transform
from ..pose.editing import move_bone, turn_bone
from ..pose.kinematics import Joints, head, orientation
from ..pose.poses import Poses
from ..pose.skeleton import OBJECT
from .parts import HUMAN_LEG, SolidPart, nearest_on
from .rigid import Obstacle, RigidBody, RigidJoint, RigidScene, RigidSolver, RigidTrack

FULL_STRENGTH = 70.0
"""Radians a second: how fast a part swings back to the animation."""
TUMBLING_ROOM = 25.0
"""Legs; the level further away than this, and than the body can fly, is left out."""
FLIGHT_SECONDS = 3.0
TOUCHING = 1.25
"""Parts that start nearer to each other than this many times their radii pass through each other."""
CLEAR = 0.006
"""Legs that the parts start above the ground, which would otherwise throw them."""


@dataclass(frozen=True, eq=False)
class RagdollBody:
    """A character as physics sees it, in its level."""

    rig: Rig
    parts: list[SolidPart]
    world: World
    gravity: float
    fps: float

    def joints(self, poses: Poses) -> Joints:
        limbs = (bone for limb in (*self.rig.legs, *self.rig.arms) for bone in limb.bones)
        return self.rig.kinematics(poses, [self.rig.hips_mover, *(part.bone for part in self.parts), *limbs])

    def turns(self, joints: Joints) -> list[Array]:
        """How each part is turned from the standing pose."""
        standing = self.rig.standing
        return [
            rotations.multiply(
                orientation(joints, part.bone), rotations.inverse(orientation(standing, part.bone))
            )
            for part in self.parts
        ]

    def ground(self, points: Array, times: Array) -> Array:
        """The height of the ground under points of the body; nan where there is none near."""
        above = points + 0.5 * self.rig.leg * UP
        return self.world.ground_below(above, 4.0 * self.rig.leg, times)[0]


def tumbled(
    body: RagdollBody,
    played: Poses,
    times: Array,
    strength: float,
    free: list[bool],
    push: Array,
    solve: RigidSolver,
) -> Poses:
    """The poses from the hand-over on. `played` and `times` begin a frame before it; all is in the world."""
    rig, joints = body.rig, body.joints(played)
    scale, origin = HUMAN_LEG / rig.leg, head(joints, rig.hips)[1]
    turns = body.turns(joints)
    middles = [part.carried(rig, joints, part.middle[None])[:, 0] for part in body.parts]
    pivots = [head(joints, part.bone)[1] for part in body.parts]
    heights = np.array([part.middle[2] for part in body.parts])
    bodies, links = list[RigidBody](), list[RigidJoint]()
    for number, part in enumerate(body.parts):
        turn, middle = turns[number], middles[number]
        neutral, track = np.zeros(3), (middle - origin) * scale
        if free[number]:
            track[0] -= push * scale / body.fps * min(heights[number] / max(heights[:2].max(), TINY), 1.0)
        if part.parent >= 0:
            above = part.parent
            pivot = bodies[above].neutral + scale * _local(
                turns[above][1], pivots[number] - middles[above][1]
            )
            neutral = pivot - scale * _local(turn[1], pivots[number] - middle[1])
            seen = slice(None) if strength or not free[number] else slice(1, 2)
            links.append(
                RigidJoint(above, number, pivot, part.axes, _limits(part, turns[above][seen], turn[seen]))
            )
        hull = scale * _local(turn[1], _above_ground(body, part, joints, times[1]) - middle[1])
        bodies.append(
            RigidBody(
                hull,
                part.mass,
                neutral,
                RigidTrack(track, rotations.continuous(turn)),
                free[number],
                *_springs(body, number, strength),
            )
        )
    speed = float(length(middles[0][1] - middles[0][0]) * body.fps + length(push))
    room = TUMBLING_ROOM * rig.leg + speed * FLIGHT_SECONDS
    obstacles = _obstacles(body.world, times, origin, scale, room)
    scene = RigidScene(
        bodies, links, _overlapping(body, joints), obstacles, body.gravity * scale, body.fps, len(played) - 1
    )
    tracks = solve(scene)
    # A limp body keeps its fingers and collar bones as they were; the animation goes on only in a strong one.
    poses = played[1:].copy() if strength or not all(free) else played[1:2].repeated(len(played) - 1)
    root = tracks[0].positions / scale + origin
    _pose(body, poses, [track.rotations for track in tracks], root, free)
    return poses


def _local(turn: Array, vectors: Array) -> Array:
    return rotations.rotate(rotations.inverse(turn), vectors)


def _above_ground(body: RagdollBody, part: SolidPart, joints: Joints, time: float) -> Array:
    """The part's outline at the hand-over, without what is in the ground."""
    points = part.carried(body.rig, {part.bone: joints[part.bone][1:2]}, part.outline)[0]
    lowest = body.ground(points, np.full(len(points), time)) + CLEAR * body.rig.leg
    is_sunk = (points[:, 2] < lowest) & (lowest - points[:, 2] < part.radius)
    points[is_sunk, 2] = lowest[is_sunk]
    return points


def joint_angles(part: SolidPart, parent_turn: Array, turn: Array) -> Array:
    """[frame, (bend, twist, sway)] from the standing pose."""
    between = rotations.multiply(
        rotations.inverse(rotations.multiply(parent_turn, part.axes)), rotations.multiply(turn, part.axes)
    )
    return rotations.to_euler(between, "XYZ", np.zeros(3))


def _limits(part: SolidPart, parent_turn: Array, turn: Array) -> Array:
    """Wide enough for the animation, which a joint would otherwise snap out of."""
    angles = np.vstack([part.limits, rotations.wrapped(joint_angles(part, parent_turn, turn))])
    return np.array([angles.min(axis=0), angles.max(axis=0)])


def _springs(body: RagdollBody, number: int, strength: float) -> tuple[float, float, float]:
    """A part's spring carries all that hangs from it. Only the first is held in place as well."""
    if not strength:
        return 0.0, 0.0, 0.0
    branch = {number}
    for other, part in enumerate(body.parts):
        branch |= {other} if part.parent in branch else set()
    rate, mass = FULL_STRENGTH * strength**2, sum(body.parts[one].mass for one in branch)
    return mass * (0.5 * HUMAN_LEG * rate) ** 2, 0.0 if number else mass * rate**2, 1.0 / rate


def _overlapping(body: RagdollBody, joints: Joints) -> list[tuple[int, int]]:
    now = {part.bone: joints[part.bone][1:2] for part in body.parts}
    lines = [part.carried(body.rig, now, np.linspace(part.start, part.end, 7))[0] for part in body.parts]
    return [
        (a, b)
        for (a, first), (b, second) in combinations(enumerate(body.parts), 2)
        if second.parent != a
        and length(lines[a] - nearest_on(lines[b][0], lines[b][-1], lines[a])).min()
        < TOUCHING * (first.radius + second.radius)
    ]


def _obstacles(world: World, times: Array, origin: Array, scale: float, room: float) -> list[Obstacle]:
    corners = [np.empty((0, 3, 3))]
    for collider in world.around((origin[0], origin[1], origin[2]), room, times[1]):
        if collider not in world.moving(times[1]):
            faces = transform(_matrix(collider), collider.shape.vertices)[collider.shape.triangles] - origin
            corners.append(
                faces[((faces.min(axis=1) < room) & (faces.max(axis=1) > -room))[:, :2].all(axis=1)]
            )
    if world.floor is not None:
        square = np.array([[(-1, -1, 0), (1, -1, 0), (1, 1, 0)], [(-1, -1, 0), (1, 1, 0), (-1, 1, 0)]])
        corners.append(square * room + (world.floor - origin[2]) * UP)
    still = np.concatenate(corners).reshape(-1, 3) * scale
    obstacles = [Obstacle(still, np.arange(len(still)).reshape(-1, 3))] if len(still) else []
    for moments in zip(*(world.moving(time) for time in times.tolist()), strict=True):
        matrices, shape = np.array([_matrix(collider) for collider in moments]), moments[1].shape
        track = RigidTrack(
            (matrices[:, :3, 3] - origin) * scale, rotations.continuous(rotations.from_matrix(matrices))
        )
        obstacles.append(Obstacle(shape.vertices * moments[1].scale * scale, shape.triangles, track))
    return obstacles


def _matrix(collider: Collider) -> Array:
    return np.vstack([np.reshape(collider.to_world, (3, 4)), (0.0, 0.0, 0.0, 1.0)])


def _pose(body: RagdollBody, poses: Poses, wanted: list[Array], root: Array, free: list[bool]) -> None:
    """Turns each free part as the solver has it, through whichever controls the rig has."""
    rig, numbers = body.rig, {part.bone: number for number, part in enumerate(body.parts)}
    before = body.joints(poses)

    def missing(joints: Joints, bone: int) -> Array:
        standing = orientation(rig.standing, bone)
        return rotations.multiply(
            rotations.multiply(wanted[numbers[bone]], standing), rotations.inverse(orientation(joints, bone))
        )

    if free[0]:
        turn_bone(poses, before, rig.hips_mover, missing(before, rig.hips))
        joints, pelvis = rig.kinematics(poses, [rig.hips, rig.hips_mover]), body.parts[0]
        move_bone(
            rig.skeleton,
            poses,
            joints,
            rig.hips_mover,
            root - pelvis.carried(rig, joints, pelvis.middle[None])[:, 0],
        )
    limbs = [limb for limb in (*rig.legs, *rig.arms) if limb.upper in numbers]
    in_limbs = {bone for limb in limbs for bone in (limb.upper, limb.lower, limb.end)}
    for bone in (
        part.bone for part in body.parts[1:] if part.bone not in in_limbs and free[numbers[part.bone]]
    ):
        is_head = bone == rig.number(rig.body.head) and rig.number(rig.body.head_control) != OBJECT
        control = rig.number(rig.body.head_control) if is_head else bone
        joints = rig.kinematics(poses, [bone, control])
        turn_bone(poses, joints, control, missing(joints, bone))
    joints = body.joints(poses)
    for limb in (limb for limb in limbs if free[numbers[limb.upper]]):
        upper = missing(joints, limb.upper)
        lower = missing(joints, limb.lower) if limb.lower in numbers else upper
        top, knee, wrist = head(joints, limb.upper), head(joints, limb.lower), wrist_of(limb, before, joints)
        target = top + rotations.rotate(upper, knee - top) + rotations.rotate(lower, wrist - knee)
        end = (
            rotations.multiply(missing(joints, limb.end), orientation(joints, limb.end))
            if limb.end in numbers
            else None
        )
        turn_limb(rig, poses, limb, joints, wrist, target, (upper, lower), end)
