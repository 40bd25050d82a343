"""The keys of live play."""

import string
from typing import Any, NamedTuple

from bpy import props
from bpy.types import AddonPreferences, Event

from ...engine.authoring.defaults import SKILL_SLOTS

ADDON = __package__.removesuffix(".ui.common")
DIGITS = ("ONE", "TWO", "THREE", "FOUR", "FIVE", "SIX", "SEVEN", "EIGHT", "NINE", "ZERO")
KEYS = (
    *string.ascii_uppercase,
    *DIGITS,
    *("SPACE", "TAB", "RET", "BACK_SPACE", "DEL", "LEFT_SHIFT", "RIGHT_SHIFT", "LEFT_CTRL", "LEFT_ALT"),
    *("UP_ARROW", "DOWN_ARROW", "LEFT_ARROW", "RIGHT_ARROW", "LEFTMOUSE", "MIDDLEMOUSE", "RIGHTMOUSE"),
)


class Binding(NamedTuple):
    label: str
    key: str


BINDINGS = {
    "forward": Binding("Forward", "W"),
    "back": Binding("Back", "S"),
    "left": Binding("Left", "A"),
    "right": Binding("Right", "D"),
    "run": Binding("Run", "LEFT_SHIFT"),
    "jump": Binding("Jump", "SPACE"),
    "attack": Binding("Attack", "LEFTMOUSE"),
    "equip": Binding("Equip", "E"),
    **{slot: Binding(f"Skill {number + 1}", DIGITS[number]) for number, slot in enumerate(SKILL_SLOTS)},
    "respawn": Binding("Respawn", "R"),
    "discard": Binding("Discard", "BACK_SPACE"),
}
SENSITIVITY = 1.0


def key_label(key: str) -> str:
    events: Any = Event.bl_rna.properties["type"]
    return events.enum_items[key].name if key in events.enum_items else key


def _key_property(binding: Binding) -> Any:
    items = [(key, key_label(key), "", number) for number, key in enumerate(KEYS)]
    return props.EnumProperty(
        name=binding.label, description="The key for this during play", items=items, default=binding.key
    )


class SurefootPreferences(AddonPreferences):
    bl_idname = ADDON
    __annotations__ = {
        **{name: _key_property(binding) for name, binding in BINDINGS.items()},
        "sensitivity": props.FloatProperty(
            name="Mouse Speed",
            description="How far the view turns for a move of the mouse",
            default=SENSITIVITY,
            min=0.05,
            max=10.0,
        ),
    }

    def draw(self, context: Any) -> None:
        grid = self.layout.grid_flow(columns=2, even_columns=True)
        grid.use_property_split = True
        for name in (*BINDINGS, "sensitivity"):
            grid.prop(self, name)


def bound_keys(context: Any) -> dict[str, str]:
    """The key for each action."""
    addon = context.preferences.addons.get(ADDON)
    return {
        name: getattr(addon.preferences, name) if addon else binding.key for name, binding in BINDINGS.items()
    }


def keys_in_use(context: Any) -> set[str]:
    return set(bound_keys(context).values())


def mouse_speed(context: Any) -> float:
    addon = context.preferences.addons.get(ADDON)
    return addon.preferences.sensitivity if addon else SENSITIVITY


CLASSES = (SurefootPreferences,)
