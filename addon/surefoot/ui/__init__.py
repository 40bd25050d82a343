"""Operators, panels and overlays. They hold no logic."""


def register() -> None:
    pass


def unregister() -> None:
    pass
