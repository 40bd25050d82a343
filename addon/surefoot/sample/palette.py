"""The sample's colours."""

from typing import Any

import bpy
from bpy.types import Material

from ..scene.render.studio import paint

FINISHES = {
    # Linear colour, roughness.
    "Shell": ((0.85, 0.26, 0.05), 0.4),
    "Joint": ((0.03, 0.04, 0.06), 0.45),
    "Trim": ((0.85, 0.82, 0.76), 0.5),
    "Visor": ((0.005, 0.012, 0.025), 0.12),
    "Extra": ((0.62, 0.66, 0.72), 0.6),
    "Floor": ((0.56, 0.58, 0.61), 0.9),
    "Block": ((0.30, 0.37, 0.46), 0.8),
    "Target": ((0.03, 0.30, 0.36), 0.7),
}


def material(finish: str) -> Material:
    """Shared by all samples in a file."""
    name = f"Sample {finish}"
    found = bpy.data.materials.get(name)
    if found is None:
        colour, roughness = FINISHES[finish]
        found = bpy.data.materials.new(name)
        paint(found, (*colour, 1.0), roughness)
    return found


def dress(body: Any, finish: str) -> None:
    """Gives one mannequin another shell. Its mesh is shared, so the colour goes on the object."""
    slot = next(one for one in body.material_slots if one.material == material("Shell"))
    slot.link, slot.material = "OBJECT", material(finish)
