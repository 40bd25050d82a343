"""Opens a character for one operation, setting it up first if need be. It stores nothing by itself."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from bpy.types import Object, Scene, ViewLayer

from ...engine.authoring.check import Problem, problems, raise_if_fatal
from ...engine.inputs.playback import make_agent
from ...engine.model.take import Take
from ...engine.runtime.agent import Agent
from ...engine.runtime.simulation.obstructions import Obstruction, obstructions
from ...engine.schema import Link, linked
from ..data import properties
from ..data.store import current_record, read_controller, store_of
from ..evaluation.unkeyed import moves_kept
from ..nla import Made, check_editable, made_as, playing_actions
from ..rig.armature import read_skeleton
from ..timeline import frame_rate
from ..world.query import open_query
from . import setup
from .bound import BoundCharacter, bind_character, find_action
from .members import inherited

last_obstructions: dict[int, list[Obstruction]] = {}
"""By the rig's `session_uid`: where its last simulation was blocked, even if the bake was refused."""


@dataclass(frozen=True, eq=False)
class Session:
    rig: Object
    scene: Scene
    view_layer: ViewLayer
    bound: BoundCharacter
    pending: setup.SetUp | None
    """A set-up that has yet to be stored."""

    @property
    def fps(self) -> float:
        return frame_rate(self.scene)

    def keep_set_up(self) -> None:
        if self.pending:
            setup.keep(self.rig, *self.pending)

    @contextmanager
    def agent(self, take: Take, frozen: bool = False, also: Iterable[str] = ()) -> Iterator[Agent]:
        """`also` are objects that it can find besides those that the take names."""
        character, targets = self.bound.character, [*linked(take, Link.OBJECT), *also]
        raise_if_fatal(problems(character.controller, self.bound.skeleton.index, take))
        colliders = character.controller.motor.colliders
        with open_query(
            self.rig, self.scene, self.view_layer, colliders, take.start.frame, targets, frozen
        ) as query:
            agent = make_agent(character, take, query, self.rig.name)
            try:
                yield agent
            finally:
                if not frozen:
                    last_obstructions[self.rig.session_uid] = obstructions(agent)


@contextmanager
def open_session(
    rig: Object, scene: Scene, view_layer: ViewLayer, clips: Iterable[str] = ()
) -> Iterator[Session]:
    """`clips` are actions that it will play besides the controller's."""
    view_layer.update()
    setup.check_rig(rig)
    check_editable(rig)
    with moves_kept(scene):
        pending = setup.propose(rig, scene, view_layer) if setup.needs_set_up(rig) else inherited(rig)
        controller, pose = (
            (pending.controller, pending.pose) if pending else (read_controller(rig), store_of(rig).pose)
        )
        record = current_record(rig)
        placed = [key.clip for key in record.take.keys if key.clip] if record else []
        playing = [action for action in playing_actions(rig) if made_as(action) in ("", Made.EDITED)]
        with bind_character(rig, controller, pose, [*playing, *placed, *map(find_action, clips)]) as bound:
            yield Session(rig, scene, view_layer, bound, pending)


def find_problems(rig: Object, scene: Scene, view_layer: ViewLayer) -> list[Problem]:
    """In the controller and its current take."""
    controller = setup.current(rig, scene, view_layer).controller
    record = current_record(rig)
    return problems(
        controller, read_skeleton(rig).index, properties.read(record.take, Take) if record else None
    )
