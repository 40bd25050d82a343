"""Where a bake goes in the NLA: above the user's own animation, and below a polish layer."""

from ..actions.ownership import Made, made_as, tag
from .holds import current_values, follow_start, holds_restored_on_error, keep_moved_object, release
from .order import (
    actions_below,
    only_below,
    players_below,
    plays_as_baked,
    polish_layers,
    replaced_bakes,
    strip_offset,
)
from .placing import add_polish_layer, add_under_polish, install, set_aside
from .tracks import (
    Animated,
    activate,
    add_track,
    blend_active,
    check_editable,
    players_of,
    playing_actions,
    push_down_unchanged,
    stacked_actions,
    stash,
    strips_of,
    withdraw,
)

__all__ = [
    "Animated",
    "Made",
    "actions_below",
    "activate",
    "add_polish_layer",
    "add_track",
    "add_under_polish",
    "blend_active",
    "check_editable",
    "current_values",
    "follow_start",
    "holds_restored_on_error",
    "install",
    "keep_moved_object",
    "made_as",
    "only_below",
    "players_below",
    "players_of",
    "playing_actions",
    "plays_as_baked",
    "polish_layers",
    "push_down_unchanged",
    "release",
    "replaced_bakes",
    "set_aside",
    "stacked_actions",
    "stash",
    "strip_offset",
    "strips_of",
    "tag",
    "withdraw",
]
