"""Set Up Character: finds the body and the clips, and builds a controller from them."""

import json
import math
from contextlib import AbstractContextManager, ExitStack
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from bpy.types import Action, Object, Scene, ViewLayer

from ...engine.anatomy.corrections import turned
from ...engine.anatomy.size import Size, measure_size
from ...engine.authoring import defaults
from ...engine.authoring.casting import Candidates, Casting, cast, walked_turn
from ...engine.authoring.clip_names import Role, spare_skills, upper_partners
from ...engine.authoring.footwork_clips import footwork_notes
from ...engine.authoring.locomotion import Locomotion, locomotion
from ...engine.authoring.media import navigation_for
from ...engine.errors import SurefootError
from ...engine.maths import rotations
from ...engine.maths.arrays import UP, unit
from ...engine.model.clip_notes import ClipNote
from ...engine.model.controller import FORMAT, Controller
from ...engine.motor.settings import MotorSettings, sized
from ...engine.pose.skeleton import OBJECT, Skeleton
from ...engine.schema import Link, linked, merged
from ..actions.channels import read_pose
from ..actions.slots import curves_for, frame_span
from ..data import properties
from ..data.overrides import mirror_groups
from ..data.store import pose_from_text, pose_to_text, read_controller, readable_store
from ..nla import Made, made_as, playing_actions
from ..rig.anatomy import find_body
from ..rig.armature import object_bone, pose_bones, read_skeleton
from ..rig.fitting import fitting_actions
from ..rig.measuring import character_meshes, posed_skin
from ..rig.mount import mount_moves, parent_space, read_mount
from ..rig.skin import forget_skins
from ..timeline import frame_rate
from .bound import BoundCharacter, bind_character, find_action
from .layers import body_layers
from .own_pose import own_pose

JUMP_HEIGHT = 0.56
"""Of the character's height."""
HIGHEST_DEFAULT_JUMP = 100.0
"""Under the Earth's gravity a higher jump would run into the timeout."""
SAME_SCALE = 1e-3
"""An object whose scale has changed by more than this share is set up again."""
SAME_UP = 0.9998
"""The cosine of about a degree; an object that has been tipped further is set up again."""


class SetUp(NamedTuple):
    """What is stored for a character."""

    controller: Controller
    generated: Controller
    """Without the user's edits."""
    pose: str


def check_rig(rig: Object) -> None:
    if rig.mode == "EDIT":
        raise SurefootError(f'"{rig.name}" is in Edit Mode: switch to Object or Pose Mode')
    if rig.library or (rig.override_library and rig.override_library.is_system_override):
        raise SurefootError(
            f'"{rig.name}" is linked from another file: use Object > Library Override > Make first'
        )
    mirror_groups(rig)
    if not pose_bones(rig):
        raise SurefootError(f'"{rig.name}" has no bones: add some in Edit Mode')
    if abs(np.linalg.det(np.array(rig.matrix_world))) < 1e-18:
        raise SurefootError(f'"{rig.name}" is scaled to nothing: give it a size')


def set_up(rig: Object, scene: Scene, view_layer: ViewLayer) -> Controller:
    """Builds the controller, or builds it again and keeps what the user has changed."""
    controller, generated, pose = propose(rig, scene, view_layer)
    keep(rig, controller, generated, pose)
    return controller


def summary(controller: Controller) -> str:
    body, clips = controller.body, linked(controller, Link.ACTION)
    return f"Found {len(body.legs)} legs, {len(body.arms)} arms and {len(clips)} clips"


def keep(rig: Object, controller: Controller, generated: Controller, pose: str) -> None:
    store = readable_store(rig)
    properties.write(store.controller, controller)
    properties.write(store.generated, generated)
    store.pose, store.mount_size, store.format = pose, read_mount(rig).size, FORMAT


def needs_set_up(rig: Object) -> bool:
    """It never was, or the object has been scaled or tipped over since."""
    store = readable_store(rig)
    if not store.format:
        return True
    if not math.isclose(store.mount_size, read_mount(rig).size, rel_tol=SAME_SCALE) and not mount_moves(rig):
        return True
    stored = np.array(json.loads(store.pose)["bones"][""])
    now = read_pose(rig, Skeleton((object_bone(rig),)))
    up = unit(np.linalg.solve(parent_space(rig)[:3, :3], UP))
    then_up, now_up = (
        rotations.rotate(rotations.inverse(turn), up) for turn in (stored[3:7], now.rotation[0, OBJECT])
    )
    changes = {
        "scale": not np.allclose(stored[7:], now.scale, rtol=SAME_SCALE),
        "rotation_": then_up @ now_up < SAME_UP,
    }
    return any(changed and not _is_animated(rig, prefix) for prefix, changed in changes.items())


def current(rig: Object, scene: Scene, view_layer: ViewLayer) -> SetUp:
    """The stored one, or the one that is proposed for a rig that needs it."""
    if needs_set_up(rig):
        return propose(rig, scene, view_layer)
    store = readable_store(rig)
    return SetUp(read_controller(rig), properties.read(store.generated, Controller), store.pose)


def propose(rig: Object, scene: Scene, view_layer: ViewLayer) -> SetUp:
    """What Set Up Character would store. It changes nothing."""
    view_layer.update()
    check_rig(rig)
    store = readable_store(rig)
    old = properties.read(store.generated, Controller) if store.format else None
    edited = read_controller(rig)

    def with_edits(fresh: Controller) -> Controller:
        return merged(old, edited, fresh) if old else fresh

    forget_skins()
    actions = {action.name: action for action in fitting_actions(rig)}
    baked = bool(old) and any(made_as(action) == Made.BAKE for action in playing_actions(rig))
    base = Controller(
        body=old.body if old and baked and _fits(old, rig) else find_body(rig),
        clip_rate=old.clip_rate if old else frame_rate(scene),
        inputs=defaults.INPUTS,
        machines=defaults.default_machines(),
    )
    candidates = _candidates(rig, list(actions.values()), base.clip_rate)
    pose = _pose_to_store(rig, store.pose if baked else "", view_layer)

    def dressed(casting: Casting, jump_height: float = 1.0) -> Controller:
        spare = spare_skills(list(actions), [candidates.titles[name] for name in casting.clips.values()])
        partners = upper_partners(list(actions)).items()
        return replace(
            base,
            layers=body_layers(read_skeleton(rig), with_edits(base).body),
            navigation=navigation_for(list(candidates.titles), casting.clips),
            clips=tuple(
                ClipNote(actions[lower].name_full, actions[upper].name_full) for lower, upper in partners
            ),
            skills=defaults.default_skills(
                casting.clips,
                [actions[name].name_full for name in spare],
                jump_height,
                casting.held,
                bool(base.body.legs),
            ),
        )

    def bound_as(casting: Casting) -> AbstractContextManager[BoundCharacter]:
        draft = with_edits(dressed(casting))
        return bind_character(rig, replace(draft, stance=replace(draft.stance, sole_depth=0.0)), pose)

    with ExitStack() as stack:
        named = candidates.by_name()
        bound = stack.enter_context(bound_as(named))
        is_as_found = with_edits(base).body == base.body and not with_edits(base).stance.turn
        if is_as_found and (turn := walked_turn(named, bound.character.library)):
            body, stance = turned(base.body, base.stance, turn)
            base = replace(base, body=body, stance=stance)
            bound = stack.enter_context(bound_as(named))
        casting = cast(candidates, bound.character.library)
        if casting.clips.get(Role.IDLE) != named.clips.get(Role.IDLE):
            bound = stack.enter_context(bound_as(casting))
        size = _size(bound, view_layer)
        gaits = locomotion(casting.clips, bound.character.library)
        taken = {*casting.clips.values(), *(note.clip for note in dressed(casting).clips)}
        footwork = footwork_notes(
            [name for name in candidates.titles if name not in taken], bound.character.library
        )
        motor = _motor(size, bound.character.rig.leg, gaits)
        pose = pose_to_text(
            pose_from_text(pose, bound.skeleton, read_pose(rig, bound.skeleton)), bound.skeleton
        )
    fresh = dressed(casting, float(f"{min(JUMP_HEIGHT * size.height, HIGHEST_DEFAULT_JUMP):.2g}"))
    fresh = replace(fresh, clips=fresh.clips + footwork)
    stance = replace(base.stance, sole_depth=size.sole_depth)
    fresh = properties.as_stored(replace(fresh, stance=stance, motor=motor, motions=gaits.motions))
    return SetUp(with_edits(fresh), fresh, pose)


def _candidates(rig: Object, actions: list[Action], rate: float) -> Candidates:
    animation = rig.animation_data
    own = {strip.action for track in animation.nla_tracks for strip in track.strips} if animation else set()
    seconds = {action.name_full: float(np.ptp(frame_span(action))) / rate for action in actions}
    titles = {action.name_full: action.name for action in actions}
    return Candidates(seconds, titles, {action.name_full for action in actions if action in own})


def _pose_to_store(rig: Object, earlier: str, view_layer: ViewLayer) -> str:
    """While a bake or a retarget plays, the bones show that rather than the character's own pose."""
    skeleton, standing = read_skeleton(rig), readable_store(rig).standing
    if not earlier:
        now = own_pose(rig, skeleton, bool(character_meshes(rig, view_layer)))
        pose = pose_from_text(standing, skeleton, now) if standing and playing_actions(rig) else now
        for stored_part, part in zip(pose.arrays[:3], now.arrays[:3], strict=True):
            stored_part[:, OBJECT] = part[:, OBJECT]
        return pose_to_text(pose, skeleton)
    stored = json.loads(earlier)
    stored["bones"][""][7:] = rig.scale[:]
    return json.dumps(stored)


def _size(bound: BoundCharacter, view_layer: ViewLayer) -> Size:
    """The character must be bound with a sole depth of zero."""
    figure = bound.character.rig
    parent_level = bound.mount.parent[2, 3] - bound.home.position[2]
    return measure_size(figure, posed_skin(bound.rig, figure, view_layer), parent_level)


def _motor(size: Size, leg: float, gaits: Locomotion) -> MotorSettings:
    motor = sized(size.height, size.radius, leg)
    acceleration = motor.acceleration * gaits.run_speed / motor.run_speed
    return replace(motor, walk_speed=gaits.walk_speed, run_speed=gaits.run_speed, acceleration=acceleration)


def _fits(controller: Controller, rig: Object) -> bool:
    return set(linked(controller.body, Link.BONE)) <= {bone.name for bone in pose_bones(rig)}


def _is_animated(rig: Object, prefix: str) -> bool:
    """Whether a clip, or an action of the user's that plays, keys such a channel of the object."""
    clips = [find_action(name) for name in linked(read_controller(rig), Link.ACTION)]
    actions = [*clips, *(action for action in playing_actions(rig) if made_as(action) in ("", Made.POLISH))]
    return any(curve.data_path.startswith(prefix) for action in actions for curve in curves_for(action, rig))
