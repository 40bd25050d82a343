"""Joins the marks of a path by routes."""

from ...errors import SurefootError
from ...model.take import Start, Take
from ...navigation.sharing import navigator_of
from ...navigation.smoothing import RouteCorner, corners_of
from ...runtime.agent import Agent
from ...runtime.character import Character
from ...runtime.scene_query import SceneQuery
from ...schema import Triple


class MarkRouter:
    """In the level as it is when the take starts."""

    def __init__(self, character: Character, query: SceneQuery, start: Triple) -> None:
        self._navigator = navigator_of(Agent(character, Take(start=Start(position=start)), query))
        self._text = query.distance_text

    def between(self, start: Triple, goal: Triple, name: str) -> list[RouteCorner]:
        """The corners from `start` to the mark of that name, with both ends on the navmesh."""
        route = self._navigator.route(start, goal, jumps=True)
        if not route.complete:
            why_not = self._navigator.why_not(route, goal, True, self._text)
            raise SurefootError(f'There is no route to the mark "{name}": {why_not}')
        return corners_of(self._navigator.mesh, route)
