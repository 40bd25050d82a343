"""Which part of the controller the sidebar shows. Check and the pictures turn to what they select."""

from typing import Any

import bpy

from ...scene.data.properties import TEXT_CONTEXT

PARTS = [
    ("skills", "Skills", "What the character can do"),
    ("machines", "Machines", "When it does what"),
    ("inputs", "Inputs", "What a take can set, besides move, turn and run"),
    ("layers", "Layers", "The parts of the body that skills play on"),
    ("motions", "Motions", "Blend spaces, and blend trees that nest them"),
    ("clips", "Clip Notes", "Upper-body partners and corrected foot contacts"),
]
MACHINE_PARTS = [
    ("states", "States", "The machine starts in the first"),
    ("transitions", "Transitions", "The first that holds and is admitted fires"),
]
TABS = {"surefoot_part": PARTS, "surefoot_machine_part": MACHINE_PARTS}


def register() -> None:
    for name, items in TABS.items():
        tabs: Any = bpy.props.EnumProperty(
            name="Part", description="What to show", items=items, translation_context=TEXT_CONTEXT
        )
        setattr(bpy.types.WindowManager, name, tabs)


def unregister() -> None:
    for name in TABS:
        delattr(bpy.types.WindowManager, name)
