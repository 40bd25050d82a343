import bpy
import pytest

from .support import interface, rigs


def test_every_operator_has_a_tooltip():
    kinds = [operator.get_rna_type() for operator in interface.operators()]
    assert len(kinds) > 30
    # Blender fills in "(undocumented operator)" for one that has none.
    assert [kind.identifier for kind in kinds if kind.description[:1] in ("", "(")] == []


def test_every_field_has_a_label_and_a_tooltip():
    fields = interface.shown_properties()
    assert len(fields) > 200
    bare = [
        f"{owner}.{entry.identifier}"
        for owner, entry in fields
        if not entry.description or entry.name == entry.identifier
    ]
    assert bare == []


def test_every_choice_has_a_tooltip():
    bare = [
        f"{owner}.{entry.identifier}.{item.identifier}"
        for owner, entry in interface.shown_properties()
        for item in interface.choices(owner, entry)
        if not item.description
    ]
    assert bare == []


def sidebar_panels():
    panels = interface.registered(bpy.types.Panel)
    return [panel for panel in panels if (panel.bl_space_type, panel.bl_region_type) == ("VIEW_3D", "UI")]


def test_only_the_first_panel_starts_open():
    """One with no header is part of its parent."""
    closed = {"DEFAULT_CLOSED", "HIDE_HEADER"}
    opened = [panel for panel in sidebar_panels() if not closed & getattr(panel, "bl_options", set())]
    assert opened == [bpy.types.SUREFOOT_PT_main]


def test_there_are_six_top_level_panels_in_the_order_of_the_job():
    top = [panel for panel in sidebar_panels() if not getattr(panel, "bl_parent_id", "")]
    labels = [panel.bl_label for panel in sorted(top, key=lambda panel: getattr(panel, "bl_order", 0))]
    assert labels == ["Character", "Animate", "Scene", "Controller", "Tools", "Export"]


def _refusals():
    """What Blender says of each operator that is disabled."""
    found = {}
    for operator in interface.operators():
        if not operator.poll():
            with pytest.raises(RuntimeError) as refusal:
                operator()
            found[operator.idname_py()] = str(refusal.value).partition(".poll() ")[2].strip()
    return found


@pytest.mark.parametrize(
    ("mode", "reason"),
    [(None, "Select an armature first"), ("OBJECT", "There is no take yet"), ("EDIT", "Leave Edit Mode")],
)
def test_a_disabled_button_says_why(scene, mode, reason):
    if mode:
        bpy.context.view_layer.objects.active = rigs.biped()
        bpy.ops.object.mode_set(mode=mode)
    refusals = _refusals()
    assert refusals["surefoot.simulate"].startswith(reason)
    translatable = interface.texts()
    assert {name: said for name, said in refusals.items() if said not in translatable} == {}
