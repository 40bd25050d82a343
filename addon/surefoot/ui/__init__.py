"""Operators, panels and overlays. They hold no logic."""

import atexit
from contextlib import ExitStack
from typing import Any

import bpy

from ..scene.character import clip_cache
from ..scene.data import naming, overrides, store
from ..scene.world import colliders
from . import authoring, behaviour, body, command, crowds, navigation, physics, translations, weight
from .common import preferences
from .operators import (
    bone_maps,
    camera,
    character,
    clips,
    controller,
    controller_files,
    cycles,
    game_export,
    jump,
    layers,
    paths,
    pins,
    play,
    reduction,
    retarget,
    retarget_batch,
    takes,
)
from .panels import bone_maps as map_panels
from .panels import camera as camera_panels
from .panels import controller as controller_panels
from .panels import layers as layer_panels
from .panels import lists, machines, main, motions, sections, settings, shot_list, tools
from .panels import paths as path_panels
from .panels import pins as pin_panels
from .panels import play as play_panels
from .panels import retarget as retarget_panels
from .panels import takes as take_panels
from .viewport import live, overlay, pictures

OPERATORS = (
    game_export,
    play,
    bone_maps,
    retarget_batch,
    retarget,
    character,
    clips,
    controller,
    controller_files,
    jump,
    paths,
    takes,
    layers,
    pins,
    cycles,
    reduction,
    camera,
)
PANELS = (
    lists,
    main,
    shot_list,
    sections,
    tools,
    take_panels,
    path_panels,
    pin_panels,
    camera_panels,
    play_panels,
    settings,
    controller_panels,
    machines,
    layer_panels,
    motions,
    retarget_panels,
    map_panels,
)
CLASSES = tuple(made for module in (preferences, *OPERATORS, *PANELS) for made in module.CLASSES)
PARTS = (translations, store, naming, overrides, colliders, clip_cache, overlay, pictures, live, command)
FEATURES: tuple[Any, ...] = (authoring, navigation, crowds, behaviour, physics, weight, body)
"""Packages that register their own operators, panels and overlays, below the sidebar's top-level panels."""
_undo = ExitStack()


def registered_classes(base: Any = bpy.types.bpy_struct) -> list[Any]:
    """Every class of that kind which the add-on has registered, whichever part or feature did it."""
    found = [deeper for made in base.__subclasses__() for deeper in registered_classes(made)]
    is_ours = base.__module__.startswith(preferences.ADDON) and base.is_registered
    return list(dict.fromkeys([base, *found] if is_ours else found))


def register() -> None:
    for part in PARTS:
        part.register()
        _undo.callback(part.unregister)
    for made in CLASSES:
        bpy.utils.register_class(made)
        _undo.callback(bpy.utils.unregister_class, made)
    for feature in FEATURES:
        feature.register()
        _undo.callback(feature.unregister)
    if not bpy.app.binary_path:
        # The bpy module crashes or hangs at its exit while an add-on is still registered.
        atexit.register(unregister)
        _undo.callback(atexit.unregister, unregister)


def unregister() -> None:
    _undo.close()
