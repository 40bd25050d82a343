"""Routes that keep to a waypoint network. Each edge is walked over the navmesh, round whatever is on it."""

from collections.abc import Sequence
from itertools import pairwise

from ..jobs import Job
from .links import LinkFinder
from .mesh.navmesh import NavMesh, Place
from .network import Network, Road
from .routes import NavRoute, find_route, level_length

SWERVE = 12.0
"""Radii by which the way round something may lengthen a road. Any more, and the road is closed."""
BESIDE = 2.0
"""Radii. A waypoint that is further than this from the navmesh is inside something, and is passed by."""


def along_roads(
    mesh: NavMesh, network: Network, start: Place, end: Place, finder: LinkFinder | None
) -> Job[NavRoute]:
    """To the nearest road, along the roads, and from the road that is nearest to the goal."""
    closed: set[Road] = set()
    first, last = network.nearest(start.point), network.nearest(end.point)
    while waypoints := (yield from network.search(first, last, closed)):
        places = [mesh.locate(point, BESIDE * mesh.radius, mesh.height) for point in waypoints]
        stops = [(number, place) for number, place in enumerate(places) if place]
        pieces = []
        for (left, here), (reached, there) in pairwise([(-1, start), *stops, (len(places), end)]):
            pieces.append(piece := (yield from find_route(mesh, here, there.point, there, finder)))
            if left < 0 or reached == len(places):
                if not piece.complete:
                    return _joined(pieces)
            elif (
                not piece.complete
                or piece.length > level_length(waypoints[left : reached + 1]) + SWERVE * mesh.radius
            ):
                closed.add(frozenset(waypoints[left : left + 2]))
                break
        else:
            return _joined(pieces)
    return NavRoute([[start]], complete=False, off_road=True)


def _joined(pieces: Sequence[NavRoute]) -> NavRoute:
    legs = [list(pieces[0].legs[0][:1])]
    for piece in pieces:
        legs[-1] += piece.legs[0][1:]
        legs += map(list, piece.legs[1:])
    links = [link for piece in pieces for link in piece.links]
    return NavRoute(legs, links, pieces[-1].complete, pieces[-1].reached)
