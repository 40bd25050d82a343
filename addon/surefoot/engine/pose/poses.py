"""Poses: every bone's own channels, for many frames at once."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from ..maths import rotations
from ..maths.arrays import Array, length
from .skeleton import OBJECT


@dataclass(frozen=True, eq=False)
class Poses:
    """Arrays of [frame, bone, …]. The object's channels place it in the world, or in character space."""

    location: Array
    rotation: Array
    scale: Array
    extras: Array
    """[frame, extra]"""

    @classmethod
    def at_rest(cls, bones: int, extras: int = 0) -> "Poses":
        rotation = np.tile(rotations.IDENTITY, (1, bones, 1))
        return cls(np.zeros((1, bones, 3)), rotation, np.ones((1, bones, 3)), np.zeros((1, extras)))

    @classmethod
    def joined(cls, parts: Sequence["Poses"]) -> "Poses":
        return cls(*map(np.concatenate, zip(*(part.arrays for part in parts), strict=True)))

    @classmethod
    def unpacked(cls, values: Array, bones: int) -> "Poses":
        """A view of [frame, number], as `packed` lays it out."""
        rotation, location = values[:, : 4 * bones], values[:, 4 * bones : 7 * bones]
        scale, extras = values[:, 7 * bones : 10 * bones], values[:, 10 * bones :]
        shape = (len(values), bones, -1)
        return cls(location.reshape(shape), rotation.reshape(shape), scale.reshape(shape), extras)

    def packed(self) -> Array:
        """Every number of a frame in one row, rotations first."""
        parts = (self.rotation, self.location, self.scale)
        return np.hstack([*(part.reshape(len(self), -1) for part in parts), self.extras])

    @property
    def arrays(self) -> tuple[Array, Array, Array, Array]:
        return self.location, self.rotation, self.scale, self.extras

    def __len__(self) -> int:
        return len(self.location)

    def __getitem__(self, frames: slice | Array | list[int]) -> "Poses":
        return Poses(*(array[frames] for array in self.arrays))

    def copy(self) -> "Poses":
        return Poses(*(array.copy(order="K") for array in self.arrays))

    def by_channel(self) -> "Poses":
        """With each channel's frames together in memory, since work goes channel by channel."""
        return Poses(*(np.moveaxis(np.moveaxis(a, 0, -1).copy(), -1, 0) for a in self.arrays))

    def taken(self, frames: Array) -> "Poses":
        """A copy of those numbered frames. From poses that are laid out `by_channel`, and like them."""
        return Poses(*(np.moveaxis(np.moveaxis(a, 0, -1).take(frames, -1), -1, 0) for a in self.arrays))

    @contextmanager
    def editing(self, frames: Array) -> Iterator["Poses"]:
        """Those frames `taken`, and put back afterwards."""
        part = self.taken(frames)
        yield part
        for whole, changed in zip(self.arrays, part.arrays, strict=True):
            whole[frames] = changed

    def repeated(self, count: int) -> "Poses":
        """One pose, laid out as `by_channel` does."""
        return Poses(*(np.moveaxis(np.repeat(np.moveaxis(a, 0, -1), count, -1), -1, 0) for a in self.arrays))

    def held(self, count: int) -> "Poses":
        """With the last pose repeated until there are at least `count`."""
        return self if count <= len(self) else Poses.joined([self, self[-1:].repeated(count - len(self))])

    def carry(self, offset: Array, turn: Array) -> None:
        """Turns the whole rig about the origin, then moves it."""
        self.location[:, OBJECT] = rotations.rotate(turn, self.location[:, OBJECT]) + offset
        self.rotation[:, OBJECT] = rotations.multiply(turn, self.rotation[:, OBJECT])

    def basis(self, bones: int | list[int]) -> Array:
        """The channels of a bone, or several, as 4×4 matrices."""
        return compose(self.location[:, bones], self.rotation[:, bones], self.scale[:, bones])

    def set_basis(self, bone: int, matrices: Array) -> None:
        """Writes a bone's channels from matrices, keeping the signs of its scale."""
        signs = np.where(self.scale[:, bone] < 0.0, -1.0, 1.0)
        axes = matrices[..., :3, :3] * signs[:, None, :]
        self.location[:, bone] = matrices[..., :3, 3]
        self.rotation[:, bone] = rotations.from_matrix(axes)
        self.scale[:, bone] = length(np.swapaxes(axes, -1, -2)) * signs


def compose(location: Array, rotation: Array, scale: Array | None = None) -> Array:
    """4×4 matrices that scale, then turn, then move."""
    matrices = rotations.to_matrix(rotation, size=4)
    if scale is not None and (scale != 1.0).any():
        matrices[..., :3, :3] *= scale[..., None, :]
    matrices[..., :3, 3] = location
    matrices[..., 3, 3] = 1.0
    return matrices
