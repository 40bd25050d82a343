"""Which part of the controller the sidebar shows. Check and the pictures turn to what they select."""

import bpy

from ...scene.data.properties import TEXT_CONTEXT
from ...scene.handlers import Handlers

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
_handlers = Handlers()
register, unregister = _handlers.register, _handlers.unregister
for name, items in (("surefoot_part", PARTS), ("surefoot_machine_part", MACHINE_PARTS)):
    _handlers.setting(
        name,
        bpy.props.EnumProperty(
            name="Part", description="What to show", items=items, translation_context=TEXT_CONTEXT
        ),
    )
