"""Finds text that Blender has cut short. Python cannot ask, so it looks for the "…" on the screen."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

DOTS = np.zeros((5, 8))
DOTS[2:4] = [[5, 1, 0, 4, 3, 0, 2, 4], [10, 4, 0, 8, 7, 0, 5, 10]]
"""The ellipsis of Blender's font, top row first. Our own labels show that it still looks like this."""
LIKENESS, CONTRAST = 0.97, 0.1


def ellipses(pixels):
    """The row of each in a screenshot, from the top."""
    patches = sliding_window_view(pixels[::-1, :, 1], DOTS.shape)
    rows, columns = np.nonzero(patches[..., 3, 0] - patches[..., 0, 0] > CONTRAST)
    likeness = _normalised(patches[rows, columns].reshape(len(rows), -1)) @ _normalised(DOTS.ravel())
    return rows[likeness > LIKENESS].tolist()


def _normalised(values):
    values = values - values.mean(axis=-1, keepdims=True)
    return values / np.linalg.norm(values, axis=-1, keepdims=True)


def written_ellipses(items):
    """How many are meant to be there, in what `UILayout.introspect` gives."""
    return sum(
        item.get("draw_string", "").count("…") + written_ellipses(item.get("items", ())) for item in items
    )
