"""Fix Arc: the flights of whatever plays become ballistic, in a strip above it."""

from collections.abc import Sequence
from dataclasses import dataclass

from bpy.types import Object, Scene, ViewLayer

from ...engine.errors import SurefootError
from ...engine.jumps.arcs import OFF_ARC
from ...engine.model.arcs import ArcFix, ArcFixes
from ..data import properties
from ..data.store import readable_store
from ..nla import check_editable, without_polish
from ..rig.opening import open_rig
from .flights import ArcView, Weigher, no_flight, read_fixes
from .layering import lifted


@dataclass(frozen=True)
class Arcs:
    """A rig's fixes. Each change returns the flights as they are keyed, and adds to `messages`."""

    rig: Object
    scene: Scene
    view_layer: ViewLayer
    messages: list[str]

    def survey(self, fix: ArcFix) -> list[ArcView]:
        """The flights in those frames, as they play now."""
        if flights := self._flights(fix):
            return flights
        raise SurefootError(no_flight(fix))

    def add(self, fix: ArcFix) -> list[ArcView]:
        """In place of any that it overlaps."""
        others = [old for old in read_fixes(self.rig) if old.end <= fix.start or old.start >= fix.end]
        return self._apply(sorted([*others, fix], key=lambda one: one.start), fix)

    def remove(self, index: int) -> list[ArcView]:
        fixes = read_fixes(self.rig)
        if not 0 <= index < len(fixes):
            raise SurefootError(f'"{self.rig.name}" has no such arc to remove: it has {len(fixes)}')
        return self._apply([*fixes[:index], *fixes[index + 1 :]])

    def update(self) -> list[ArcView]:
        return self._apply(read_fixes(self.rig))

    def _apply(self, fixes: Sequence[ArcFix], new: ArcFix | None = None) -> list[ArcView]:
        """A fix with no flight is a warning, unless it is the `new` one."""
        check_editable(self.rig)
        with lifted(self.rig, self.scene, self.view_layer, self.messages), without_polish(self.rig):
            self.view_layer.update()
            keyed = self.survey(new) if new else [one for fix in fixes for one in self._flights(fix)]
            properties.write(readable_store(self.rig).arcs, ArcFixes(tuple(fixes)))
        for flight in map(self._weigher().again, keyed) if keyed else ():
            if flight.off_arc > OFF_ARC:
                self.messages.append(
                    f"In frames {flight.label} the body is still {flight.off_arc:.0%} of a leg off its arc: "
                    "a constraint to another object, or a layer above, moves part of it"
                )
        return keyed

    def _flights(self, fix: ArcFix) -> list[ArcView]:
        return self._weigher().flights(fix)

    def _weigher(self) -> Weigher:
        with open_rig(self.rig) as opened:
            return Weigher(self.rig, self.scene, opened.rig_map)
