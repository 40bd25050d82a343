"""`surefoot demo`."""

from pathlib import Path
from typing import Any

import bpy

from ..sample.chase import add_chase, render_chase
from ..scene.render.contact_sheet import render_strip
from .console import Console
from .saving import save_blend

BLEND, STRIP = Path("surefoot-demo.blend"), Path("surefoot-demo.png")
CHASE, PICTURE = Path("surefoot-demo.chase.blend"), Path("surefoot-demo.chase.png")
TILES = 12


def demo(console: Console) -> None:
    _jump(console)
    bpy.ops.wm.read_homefile(use_empty=True)
    _chase(console)


def _jump(console: Console) -> None:
    context: Any = bpy.context
    operators: Any = bpy.ops
    console.progress("Baking and rendering the sample's jump...")
    operators.surefoot.add_sample()
    operators.surefoot.simulate_jump(height=1.0, target="Ledge")
    first, last = map(round, context.object.animation_data.action.frame_range)
    context.scene.frame_start, context.scene.frame_end = first, last
    context.scene.frame_set(first)
    save_blend(BLEND.resolve())
    render_strip(
        context.object,
        [first + (last - first) * tile // (TILES - 1) for tile in range(TILES)],
        STRIP,
        columns=4,
    )
    console.result(f"Wrote {BLEND} (frames {first} to {last}) and {STRIP}")


def _chase(console: Console) -> None:
    console.progress("Baking and rendering a chase through a crowd...")
    hero = add_chase()
    save_blend(CHASE.resolve())
    render_chase(hero, PICTURE.resolve(), percent=60)
    console.result(f"Wrote {CHASE} and {PICTURE}")
