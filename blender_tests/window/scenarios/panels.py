"""Draws every panel, unfolded, from top to bottom."""

import bpy
import numpy as np


def scenario(user):
    yield from user.open_sidebar(unfolded=True)
    with user.in_viewport():
        bpy.ops.surefoot.add_sample()
        bpy.ops.surefoot.simulate_jump()
    pages = [(yield from user.screenshot("sidebar-1", "UI"))]
    yield from user.move_into("UI")
    while len(pages) < 2 or not np.array_equal(*pages[-2:]):
        with bpy.context.temp_override(window=user.window, area=user.area, region=user.region("UI")):
            bpy.ops.view2d.scroll_down(page=True)
        pages.append((yield from user.screenshot(f"sidebar-{len(pages) + 1}", "UI")))
    assert len(pages) > 2, "The unfolded panels should not fit on one page"
