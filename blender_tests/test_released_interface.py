"""Every operator, argument, property, menu item and flag that was ever released is still there."""

import re

import bpy

from .support.public_interface import RELEASED, promises
from .test_shipping import ROOT


def broken_promises():
    return sorted(set(RELEASED.read_text().splitlines()) - promises())


def test_all_that_was_released_still_exists():
    assert broken_promises() == []


def test_a_lost_operator_is_noticed():
    operator = bpy.types.SUREFOOT_OT_simulate_jump
    bpy.utils.unregister_class(operator)
    try:
        assert {"operator simulate_jump", "operator simulate_jump.height FLOAT"} <= set(broken_promises())
    finally:
        bpy.utils.register_class(operator)


def test_every_call_in_the_scripting_manual_exists():
    manual = (ROOT / "docs" / "scripting.md").read_text(encoding="utf-8")
    calls = re.findall(r"`(\w+)\(([^`]*)\)`", manual)
    documented = {name for name, _ in calls}
    documented |= {f"{name}.{word}" for name, arguments in calls for word in re.findall(r"(\w+)=", arguments)}
    assert "simulate_jump.height" in documented
    assert documented - {line.split()[1] for line in promises() if line.startswith("operator ")} == set()
