"""Takes to and from files."""

from dataclasses import replace
from pathlib import Path

from bpy.types import Object, Scene

from ...engine.authoring.check import problems, raise_if_fatal
from ...engine.schema import Link, linked
from ...formats.take_file import read_take, write_take
from ..bake.requests import add_take, start_here
from ..bake.takes import require_record, retimed_take
from ..character.bound import find_action
from ..character.sessions import Session
from ..data.store import read_controller
from ..world.query import find_object


def import_take(session: Session, path: Path) -> None:
    """What the file does not say of the start comes from the rig, on the current frame."""
    controller = session.bound.character.controller
    take, has_start, given = read_take(path, controller)
    for name in linked(take, Link.ACTION):
        find_action(name)
    for name in linked(take, Link.OBJECT):
        find_object(name, session.scene)
    raise_if_fatal(problems(controller, session.bound.skeleton.index, take))
    start = replace(start_here(session), **{name: getattr(take.start, name) for name in given})
    add_take(session, replace(take, start=start), starts_at_rig=not has_start)


def export_take(scene: Scene, rig: Object, path: Path) -> None:
    write_take(path, retimed_take(scene, rig, require_record(rig)), read_controller(rig))
