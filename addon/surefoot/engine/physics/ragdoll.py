"""Hands a posed body over to a rigid-body solver, and reads the result back as poses."""

from itertools import combinations

import numpy as np

from ..anatomy.size import HUMAN_LEG
from ..anatomy.skin import Skin
from ..collision.world import World
from ..errors import SurefootError
from ..maths import rotations
from ..maths.arrays import TINY, UP, Array, ease, envelope, length, lowest_points
from ..pose.kinematics import Joints, head
from ..pose.poses import Poses
from ..pose.skeleton import OBJECT
from .body import RagdollBody, pose_parts
from .parts import DIRECTIONS, SolidPart
from .rigid import Obstacle, RigidBody, RigidJoint, RigidScene, RigidSolver, RigidTrack

FULL_STRENGTH = 70.0
"""Radians a second: how fast a part swings back to the animation."""
FIRM = 0.75
TORN = 0.1
"""Metres, on a person, by which a joint may part."""
TUMBLING_ROOM = 25.0
"""Legs; the level further away than this, and than the body can fly, is left out."""
FLIGHT_SECONDS = 3.0
TOUCHING = 0.01
"""Legs."""
CLEAR = 0.006
"""Legs that the parts start above the ground, which would otherwise throw them."""
SOFT, IN_A_STEP = 0.01, 0.08
"""Legs by which skin may be in the ground; deeper than the second in a step, it is beside that step."""
LIFTING_SECONDS = 0.2
LOOKS, LOWEST_POINTS = 6, 30
"""The frames on which all of the skin is posed, and how many of its points there are watched throughout."""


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
    now = rig.kinematics(played[1:2], range(len(rig.skeleton)))
    outlines = _above_ground(body, [part.in_pose(rig, now) for part in body.parts], now, times[1])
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
        hull = scale * _local(turn[1], outlines[number] - middle[1])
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
    overlapping = _overlapping(body, outlines)
    scene = RigidScene(bodies, links, overlapping, obstacles, body.gravity * scale, body.fps, len(played) - 1)
    solved = solve(scene)
    if scene.widest_gap(solved) > TORN:
        raise SurefootError("The level tears the ragdoll apart: start it where the body is clear of it")
    tracks = [_firmed(track, made.track, strength) for track, made in zip(solved, bodies, strict=True)]
    if scene.can_rest:
        moving = np.arange(max(track.frames_moving for track in tracks))
        tracks = [track.at(moving) for track in tracks]
    # A limp body keeps its fingers and collar bones as they were; the animation goes on only in a strong one.
    poses = played[1:].copy() if strength or not all(free) else played[1:2].repeated(len(tracks[0].positions))
    root = tracks[0].positions / scale + origin
    pose_parts(body, poses, [track.rotations for track in tracks], root, free)
    if free[0] and strength < FIRM:
        _lift_skin(body, poses, times[1 : len(poses) + 1])
    return poses.held(scene.frames)


def _lift_skin(body: RagdollBody, poses: Poses, times: Array) -> None:
    """Skin that is shared across a bent joint bulges out of both hulls, so the body lies a little higher."""
    rig, worn = body.rig, [part.skin for part in body.parts if len(part.skin)]
    if not worn:
        return
    skin = Skin.joined(worn)
    joints = rig.kinematics(poses, [rig.hips, *skin.bones])
    looks = np.linspace(0, len(poses) - 1, LOOKS).astype(int)
    heights = skin.posed(rig.skeleton, {bone: joint[looks] for bone, joint in joints.items()})[..., 2]
    skin = Skin.joined([skin.outline, skin[np.unique(heights.argsort(axis=1)[:, :LOWEST_POINTS])]])
    lowest = lowest_points(skin.posed(rig.skeleton, joints))
    ground = body.ground(lowest, times)
    depths = np.nan_to_num(ground - lowest[:, 2]) / rig.leg
    is_level = ground < body.ground(head(joints, rig.hips), times) + SOFT * rig.leg
    lifts = np.where(is_level | (depths < IN_A_STEP), np.maximum(depths - SOFT, 0.0), 0.0) * rig.leg
    begun = ease((times - times[0]) / LIFTING_SECONDS)
    poses.location[:, OBJECT, 2] += envelope(lifts, round(0.5 * LIFTING_SECONDS * body.fps)) * begun


def _firmed(solved: RigidTrack, played: RigidTrack, strength: float) -> RigidTrack:
    """No spring holds a foot against the ground, so the last of the strength blends to the animation."""
    share = ease(np.array([(strength - FIRM) / (1.0 - FIRM)]))
    return RigidTrack(
        solved.positions + share * (played.positions[1:] - solved.positions),
        rotations.mix(solved.rotations, played.rotations[1:], share),
    )


def _local(turn: Array, vectors: Array) -> Array:
    return rotations.rotate(rotations.inverse(turn), vectors)


def _above_ground(body: RagdollBody, parts: list[SolidPart], joints: Joints, time: float) -> list[Array]:
    """The parts' outlines at the hand-over, without what is in the ground."""
    outlines = [part.carried(body.rig, joints, part.outline)[0] for part in parts]
    points, counts = np.concatenate(outlines), [len(outline) for outline in outlines]
    lowest = body.ground(points, np.full(len(points), time)) + CLEAR * body.rig.leg
    is_sunk = (points[:, 2] < lowest) & (
        lowest - points[:, 2] < np.repeat([one.radius for one in parts], counts)
    )
    points[is_sunk, 2] = lowest[is_sunk]
    return np.split(points, np.cumsum(counts)[:-1])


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


def _overlapping(body: RagdollBody, outlines: list[Array]) -> list[tuple[int, int]]:
    """Parts that start in each other would be thrown apart, so they pass through each other."""
    extents = [outline @ DIRECTIONS.T for outline in outlines]
    return [
        (a, b)
        for a, b in combinations(range(len(outlines)), 2)
        if body.parts[b].parent != a
        and (extents[a].min(axis=0) - extents[b].max(axis=0)).max() < TOUCHING * body.rig.leg
    ]


def _obstacles(world: World, times: Array, origin: Array, scale: float, room: float) -> list[Obstacle]:
    corners = [np.empty((0, 3, 3))]
    for collider in world.around((origin[0], origin[1], origin[2]), room, times[1]):
        if collider not in world.moving(times[1]):
            faces = collider.corners() - origin
            corners.append(
                faces[((faces.min(axis=1) < room) & (faces.max(axis=1) > -room))[:, :2].all(axis=1)]
            )
    if world.floor is not None:
        square = np.array([[(-1, -1, 0), (1, -1, 0), (1, 1, 0)], [(-1, -1, 0), (1, 1, 0), (-1, 1, 0)]])
        corners.append(square * room + (world.floor - origin[2]) * UP)
    still = np.concatenate(corners).reshape(-1, 3) * scale
    obstacles = [Obstacle(still, np.arange(len(still)).reshape(-1, 3))] if len(still) else []
    for moments in zip(*(world.moving(time) for time in times.tolist()), strict=True):
        matrices, shape = np.array([collider.matrix for collider in moments]), moments[1].shape
        track = RigidTrack(
            (matrices[:, :3, 3] - origin) * scale, rotations.continuous(rotations.from_matrix(matrices))
        )
        obstacles.append(Obstacle(shape.vertices * moments[1].scale * scale, shape.triangles, track))
    return obstacles
