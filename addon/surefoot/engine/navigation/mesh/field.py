"""Finds the cells of one tile on which a capsule can stand. Lengths are in cells."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...maths.arrays import Array, cross, unit
from .voxels import Fragments, rasterise, spread

WAYS = ((1, 0), (0, 1), (-1, 0), (0, -1))
"""To a cell's neighbours, anticlockwise."""
QUANTA = 32
"""Heights are whole numbers of these to a cell, so that a fragment packs into one integer."""
BITS = 22
TOP = (1 << BITS) - 1
NO_GO = 255
"""The area that is taken out of the navmesh. Plain ground is area 0."""


class Limits(NamedTuple):
    radius: float
    height: float
    step: float
    least_normal: float
    """The z of the normal of the steepest ground to stand on."""


class Paint(NamedTuple):
    """Triangles that give an area to the ground that they lie on or, if `filled`, that they enclose."""

    corners: Array
    area: int
    filled: bool


class Field(NamedTuple):
    """One entry for each cell that can be stood on. Cells of one layer never lie over each other."""

    x: Array
    y: Array
    z: Array
    layer: Array
    area: Array
    links: Array
    """[way, cell]: the neighbour that can be walked to, or -1."""


def walkable_field(corners: Array, paints: Sequence[Paint], limits: Limits, size: int) -> Field:
    """Cells within a radius and a little of the grid's rim cannot be trusted."""
    normals = _normals(corners)
    fragments = rasterise(corners, normals, size)
    base = np.floor(fragments.low.min(initial=0.0) - 2.0 * limits.height)
    step, height = int(limits.step * QUANTA) + 1, int(limits.height * QUANTA)
    low, high = (_packed(fragments.column, ends, base) for ends in (fragments.low, fragments.high))
    flat = (np.abs(normals[:, 2]) >= limits.least_normal)[fragments.triangles][fragments.strip]
    floors, ceilings, bare = _floors(low, high, flat, step, height)
    links = _links(floors, ceilings, step, height, size)
    area = np.zeros(len(floors), np.uint8)
    for paint in paints:
        area[_painted(paint, floors, base, step, size)] = paint.area
    rise = QUANTA * np.sqrt(limits.least_normal**-2 - 1.0) + 2.0
    kept = (area != NO_GO) & ~_too_steep(floors & TOP, links, step, rise)
    kept &= ~_spikes(floors & TOP, bare, links, QUANTA * limits.radius * (1.0 - limits.least_normal))
    floors, area, links = floors[kept], area[kept], _renumbered(links, kept)

    x, y = np.divmod(floors >> BITS, size)
    walls = _walls(fragments, low, high, np.flatnonzero(~flat), size)
    kept = ~_near_border(x, y, floors, links, walls, limits, size)
    z = floors[kept] & TOP
    layer = np.searchsorted(_cuts(floors, min(step, height // 3)), z)
    return Field(x[kept], y[kept], z / QUANTA + base, layer, area[kept], _renumbered(links, kept))


def _normals(corners: Array) -> Array:
    return unit(cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))


def _packed(column: Array, heights: Array, base: float) -> Array:
    """Integers that sort by column, and then by height."""
    return (column << BITS) | np.minimum((heights - base) * QUANTA + 0.5, TOP // 2).astype(np.int64)


def _floors(low: Array, high: Array, flat: Array, step: int, height: int) -> tuple[Array, Array, Array]:
    """The packed tops that have headroom and walkable ground at most a step down.

    Also what is over each, and how far down that ground is.
    """
    merged = np.sort((low << BITS + 1) | ((high & TOP) << 1) | flat)
    low = merged >> BITS + 1
    high = (low & ~TOP) | ((merged >> 1) & TOP)
    top, footing = np.maximum.accumulate(high), np.maximum.accumulate(high * (merged & 1))
    room = np.append(low[1:], np.iinfo(np.int64).max)[: len(low)] - top
    found = np.flatnonzero((room >= height) & (top - footing <= step))
    return top[found], (top[found] & TOP) + np.minimum(room[found], TOP), top[found] - footing[found]


def _links(floors: Array, ceilings: Array, step: int, height: int, size: int) -> Array:
    links, z = np.full((4, len(floors)), -1), floors & TOP
    for way, stride in enumerate((size << BITS, 1 << BITS)):
        other = np.minimum(np.searchsorted(floors, floors + (stride - step)), len(floors) - 1)
        level = np.abs(floors[other] - floors - stride) <= step
        room = np.minimum(ceilings, ceilings[other]) - np.maximum(z, z[other])
        linked = np.flatnonzero(level & (room >= height))
        links[way, linked], links[way + 2, other[linked]] = other[linked], linked
    return links


def _too_steep(z: Array, links: Array, step: int, rise: float) -> Array:
    """Cells halfway up something that is higher than a step, such as the sloping side of a block.

    Also stairs whose treads are too narrow for the motor: three times in a row they climb over `rise` a cell.
    """
    steep = np.zeros(len(z), bool)
    for way in (0, 1):
        ahead, behind = links[way], links[way + 2]
        cells = np.flatnonzero((np.abs(z[ahead] - z[behind]) > step) & (ahead >= 0) & (behind >= 0))
        least = np.minimum(np.abs(z[ahead[cells]] - z[cells]), np.abs(z[behind[cells]] - z[cells]))
        steep[cells[least > QUANTA]] = True
        climb = np.where(ahead >= 0, z[ahead] - z, 0)
        cells = np.flatnonzero((np.abs(climb) > rise) & (behind >= 0))
        least = np.minimum(*(climb[beside[cells]] * np.sign(climb[cells]) for beside in (ahead, behind)))
        steep[cells[least > rise]] = steep[ahead[cells[least > rise]]] = True
    return steep


def _spikes(z: Array, bare: Array, links: Array, lowest: float) -> Array:
    """Tops that lead up to no tread, such as spikes and fins. The capsule rolls over the `lowest` only."""
    spikes = bare > lowest
    for _ in range(2):
        cells = np.flatnonzero(spikes)
        beside = links[:, cells]
        spikes[cells] = ~((beside >= 0) & ~spikes[beside] & (z[beside] >= z[cells] - lowest)).any(axis=0)
    return spikes


def _renumbered(links: Array, kept: Array) -> Array:
    if kept.all():
        return links
    numbers = np.append(np.where(kept, np.cumsum(kept) - 1, -1), -1)
    return numbers[links.compress(kept, axis=1)]


def _painted(paint: Paint, floors: Array, base: float, step: int, size: int) -> Array:
    found = rasterise(paint.corners, _normals(paint.corners), size)
    column, low, high = found.column, found.low, found.high
    if paint.filled:
        low, high = np.full(size * size, np.inf), np.full(size * size, -np.inf)
        np.minimum.at(low, column, found.low)
        np.maximum.at(high, column, found.high)
        low, high = low[column], high[column]
    low, high = (_packed(column, np.maximum(ends, base + step / QUANTA), base) for ends in (low, high))
    first, last = np.searchsorted(floors, low - step), np.searchsorted(floors, high + QUANTA // 2)
    run, place = spread(last - first)
    return first[run] + place


class _Walls(NamedTuple):
    """The steep fragments by column, with where in its column each really is."""

    starts: Array
    low: Array
    high: Array
    points: Array


def _walls(fragments: Fragments, low: Array, high: Array, steep: Array, size: int) -> _Walls:
    steep = steep[np.argsort(fragments.column[steep].astype(np.uint16), kind="stable")]
    column = fragments.column[steep]
    cell = np.array(np.divmod(column, size))
    x, y = np.clip(fragments.middles.take(fragments.strip[steep], axis=1), cell - 0.5, cell + 1.5)
    starts = np.append(0, np.cumsum(np.bincount(column, minlength=size * size)))
    return _Walls(starts, low[steep] & TOP, high[steep] & TOP, x + 1j * y)


def _near_border(
    x: Array, y: Array, floors: Array, links: Array, walls: _Walls, limits: Limits, size: int
) -> Array:
    """Cells whose middles are within the radius of a wall or an edge.

    Each learns its nearest obstacle from its neighbours. Walls count from where they are, not from their
    cells, or a door would need to be two cells wider than the body.
    """
    middles = (x + 0.5) + 1j * (y + 0.5)
    nearest, gaps = np.zeros(len(x), complex), np.full(len(x), limits.radius)
    fresh = np.zeros(len(x), bool)

    def offer(cells: Array, points: Array) -> None:
        """Of several points for one cell, the last counts."""
        distances = np.abs(points - middles[cells])
        nearer = np.flatnonzero(distances < gaps[cells])
        cells = cells[nearer]
        nearest[cells], gaps[cells], fresh[cells] = points[nearer], distances[nearer], True

    inner = (x > 0) & (y > 0) & (x < size - 1) & (y < size - 1)
    for (dx, dy), linked in zip(WAYS, links, strict=True):
        cells = np.flatnonzero((linked < 0) & inner)
        column, z = (floors[cells] >> BITS) + dx * size + dy, floors[cells] & TOP
        run, wall = spread(walls.starts[column + 1] - walls.starts[column])
        wall += walls.starts[column][run]
        blocks = (walls.high[wall] > z[run] + limits.step * QUANTA) & (
            walls.low[wall] < z[run] + limits.height * QUANTA
        )
        run, points = run[blocks], walls.points[wall[blocks]]
        order = np.argsort(-np.abs(points - middles[cells[run]]))
        obstacles = middles[cells] + 0.5 * complex(dx, dy)
        obstacles[run[order]] = points[order]
        offer(cells, obstacles)
    while len(front := np.flatnonzero(fresh)):
        fresh[front] = False
        for linked in links:
            onward = front[linked[front] >= 0]
            offer(linked[onward], nearest[onward])
    return gaps < limits.radius


def _cuts(floors: Array, margin: int) -> list[int]:
    """As few heights as part each floor from the one over it."""
    stacked = np.flatnonzero(np.diff(floors >> BITS) == 0)
    lows, highs = (floors[stacked] & TOP) + margin, (floors[stacked + 1] & TOP) - margin
    cuts = []
    while len(highs):
        parted = lows <= highs.min()
        cuts.append(int(lows[parted].max() + highs.min()) // 2)
        lows, highs = lows[~parted], highs[~parted]
    return cuts
