"""Surefoot drives a rig like a game character and leaves clean keyframes."""


def register() -> None:
    # Imported late, so that the engine and the formats can be used without Blender's interface.
    from . import ui

    ui.register()


def unregister() -> None:
    from . import ui

    ui.unregister()
