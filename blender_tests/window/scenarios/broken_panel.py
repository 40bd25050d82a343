"""Ends normally, though a panel fails to draw."""

import bpy


def scenario(user):
    bpy.types.SUREFOOT_PT_main.append(lambda panel, context: 1 / 0)
    yield from user.open_sidebar()
