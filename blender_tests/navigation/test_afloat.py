"""Flying and swimming."""

import bpy
import numpy as np
import pytest

from blender_tests.navigation.levels import bare, go_to
from blender_tests.support import corpus, readback, shots


@pytest.fixture
def bird():
    rig = corpus.character("bird")
    bpy.ops.surefoot.setup_character()
    return bare(rig)


def house(size, window):
    """A room with a window in its left wall and a perch in it. Returns the top of the perch."""

    def box(name, low, high):
        shots.box(name, np.multiply(low, size), np.multiply(high, size))

    box("Ground", (-30, -30, -1), (30, 30, 0))
    box("Roof", (-5, -20, 8), (5, -10, 8.3))
    for name, y in (("Front", -10.3), ("Back", -20)):
        box(name, (-5, y, 0), (5, y + 0.3, 8))
    box("Right", (-5, -20, 0), (-4.7, -10, 8))
    low, high = 5 - window / 2, 5 + window / 2
    box("Sill", (4.7, -20, 0), (5, -10, low))
    box("Lintel", (4.7, -20, high), (5, -10, 8))
    box("Near Jamb", (4.7, -20 + high, low), (5, -10, high))
    box("Far Jamb", (4.7, -20, low), (5, -20 + low, high))
    box("Perch", (-2.5, -13.5, 0), (-1.5, -12.5, 3))
    return np.multiply((-2, -13, 3), size)


def test_the_bird_flies_through_a_window_to_a_perch_and_banks(bird):
    rig, controller = bird, bird.surefoot.controller
    assert controller.navigation.medium == "FLY"
    size = max(controller.motor.height, 2 * controller.motor.radius)
    perch = house(size, window=2.0)
    way = go_to(rig, "Perch")
    assert way[-1, :2] == pytest.approx(perch[:2], abs=0.01)
    assert way[-1, 2] == pytest.approx(perch[2], abs=0.1 * size)  # Its origin is a little below its feet.
    through = way[(np.abs(way[:, 0] / size - 4.85) < 0.3) & (way[:, 1] / size < -10)] / size
    assert len(through) and (np.abs(through[:, 1:] - (-15, 4.5)) < 0.6).all()
    ups = readback.matrices(rig, [controller.body.hips], shots.baked_frames(rig))[:, 0, :3, :3]
    tilts = np.degrees(np.arccos((ups @ np.linalg.inv(ups[0]))[:, 2, 2].clip(-1, 1)))
    assert tilts.max() > 20.0 and tilts[-1] < 10.0
    assert not shots.report(rig).messages


def test_a_window_that_is_too_small_is_no_way_in(bird):
    radius = bird.surefoot.controller.motor.radius
    house(1.5 * radius, window=1.0)
    bpy.data.objects["Perch"].scale.z = 0.3
    with pytest.raises(RuntimeError, match="is in the way; leave an opening"):
        go_to(bird, "Perch")


def test_a_swimmer_stays_in_the_water():
    rig = bare(shots.ready("sample"))
    shots.box("Bed", (-9, -14, -9), (9, 4, -8))
    shots.box("Dam", (-9, -6, -5), (9, -5, 2.5))
    settings = rig.surefoot.controller.navigation
    settings.medium, settings.water = "SWIM", shots.box("Water", (-9, -14, -8), (9, 4, 2))
    way = go_to(rig, (0, -10, -1), speed=3.0)
    assert way[:, 2].min() < -6.8 and way[-1] == pytest.approx((0, -10, -1), abs=0.02)
    bpy.context.scene.frame_set(len(way))
    with pytest.raises(RuntimeError, match="out of the water"):
        go_to(rig, (0, -10, 6))
