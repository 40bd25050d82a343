"""Draws every panel, unfolded, at each stage of a character's life, and looks for text that is cut short.

The sidebar has its default width, on a screen that is tall enough to show all of it.
"""

import ast
import sys
import time
from pathlib import Path

import bpy

from blender_tests.support import paths, rigs
from blender_tests.window.clipping import ellipses, written_ellipses
from surefoot import ui
from surefoot.scene.data.store import current_record, store_of
from surefoot.scene.render.contact_sheet import write_pixels
from surefoot.ui.translations import translated

UI = Path(ui.__file__).parent
SLIDING = 0.3
"""Seconds that Blender's panels take to slide into place."""
called, drawn_panels, written, cut_short = set(), set(), {}, []


def scenario(user):
    bpy.data.batch_remove(list(bpy.data.objects))
    yield from open_in_tabs(user)
    yield from show(user, "Character")
    assert drawn_panels == {"SUREFOOT_PT_main"}

    bare = bpy.context.view_layer.objects.active = rigs.biped()
    for tab in ("Character", "Animate", "Scene", "Tools", "Export"):
        yield from show(user, tab)

    with user.in_viewport():
        rig = full_character(bare)
    yield from show(user, "Character")
    for language in ("en_US", "zh_HANS"):
        bpy.context.preferences.view.language = language
        for number, tab in enumerate(each_selection(rig)):
            yield from show(user, tab)
            yield from read(user, f"{language}_{number}_{tab}")
    assert not cut_short, "\n".join(["Count the ellipses:", *cut_short])
    chinese_is_ours()
    yield from draw_menus(user)
    assert not drawing_functions() - called, f"Never drawn: {drawing_functions() - called}"
    assert not sidebar_panels() - drawn_panels, f"Never drawn: {sidebar_panels() - drawn_panels}"

    bpy.data.batch_remove([*bpy.data.actions, *(found for found in bpy.data.objects if found != rig)])
    for tab in tabs():
        yield from show(user, tab)


def tabs():
    panels = (getattr(bpy.types, name) for name in sorted(sidebar_panels()))
    return {panel.bl_label: panel for panel in panels if not hasattr(panel, "bl_parent_id")}


def open_in_tabs(user):
    """Each top-level panel gets a tab of its own, or the screen would have to be three times as tall."""
    for label, panel in tabs().items():
        panel.bl_category = label
    with user.in_viewport():
        bpy.ops.screen.screen_full_area()
    yield from user.wait()
    yield from user.open_sidebar(unfolded=True, tab="Character")
    bpy.context.window_manager.surefoot_overlay = False
    space = user.area.spaces.active
    space.overlay.show_overlays = space.show_object_viewport_mesh = space.show_gizmo = False
    for name in sidebar_panels():
        getattr(bpy.types, name).append(note_panel)


def full_character(other):
    """The sample, with a path, a baked take, a pin and a retarget, and something in every list."""
    operators = bpy.ops.surefoot
    operators.add_sample()
    rig = bpy.context.object
    mark = bpy.data.objects.new("Mark", None)
    bpy.context.scene.collection.objects.link(mark)
    operators.follow_path(path=paths.curve([(0, 0, 0), (0, -1, 0)]).name)
    bpy.context.view_layer.objects.active = other
    operators.retarget(source=rig.name)
    bpy.context.view_layer.objects.active = rig
    operators.retarget(source=other.name)
    operators.auto_map()
    operators.simulate_jump()
    operators.look_at(target=mark.name, start=1, end=10)

    operators.add_spring(bone="head")
    operators.ragdoll(start=2, end=4)
    operators.add_behaviour(preset="GUARD", target=mark.name)

    controller, take = store_of(rig).controller, current_record(rig).take
    take.path.marks.add().target = mark
    for kind in ("CLIP", "ORDER", "INPUT"):
        take.keys.add().kind = kind
    for skill in controller.skills:
        for items in (skill.conditions, skill.events, skill.pins):
            items.add()
        skill.events[-1].hit.enabled, skill.events[-1].prop = True, mark
        skill.interrupts = skill.overlaps = "idle"  # A text can be longer than any field.
    controller.clips.add().clip = controller.skills["idle"].clip
    controller.clips[0].own_contacts = True
    controller.clips[0].contacts.add()
    operators.check()
    return rig


def each_selection(rig):
    """Yields the tab to look at: each, then each page, a skill and a key of each kind, and each layer."""
    controller, take = store_of(rig).controller, current_record(rig).take
    manager = bpy.context.window_manager
    yield from (tab for tab in tabs() if tab not in ("Controller", "Animate"))
    for part in ("inputs", "motions", "clips"):
        manager.surefoot_part = part
        yield "Controller"
    for part in ("states", "transitions"):
        manager.surefoot_part, manager.surefoot_machine_part = "machines", part
        yield "Controller"
    for group, name, differs in (
        (controller, "layers", "name"),
        (controller, "skills", "kind"),
        (take, "keys", "kind"),
    ):
        if group == controller:
            manager.surefoot_part = name
        for index in {getattr(item, differs): n for n, item in enumerate(getattr(group, name))}.values():
            setattr(group, f"{name}_index", index)
            yield "Controller" if group == controller else "Animate"


def note_call(frame, *_):
    if "draw" in frame.f_code.co_qualname and frame.f_code.co_filename.startswith(str(UI)):
        called.add((Path(frame.f_code.co_filename).relative_to(UI).as_posix(), frame.f_code.co_qualname))


def note_panel(panel, _):
    drawn_panels.add(type(panel).__name__)
    written[type(panel)] = written_ellipses(panel.layout.introspect())


def watch(user):
    sys.setprofile(note_call)
    yield from user.wait()
    sys.setprofile(None)


def show(user, tab):
    written.clear()
    user.region("UI").active_panel_category = tab
    user.region("UI").tag_redraw()
    yield from watch(user)
    assert tabs()[tab] in written


def read(user, name):
    """A sidebar with more ellipses than were written is saved, and noted as cut short."""
    time.sleep(SLIDING)  # Without yielding, as Blender would draw every step of it.
    yield from user.wait()
    pixels = user.pixels("UI")
    if len(found := ellipses(pixels)) != sum(written.values()):
        write_pixels(pixels, user.folder / f"{name}.png")
        cut_short.append(f"{name}.png: {sum(written.values())} are meant, of those in rows {found}")
    assert pixels[10:40, 20:-40, 0].std() < 0.02, "The screen is too short for the sidebar"


def draw_menus(user):
    calls = [(bpy.ops.wm.call_menu, menu.__name__) for menu in ui.registered_classes(bpy.types.Menu)]
    for call, name in [*calls, (bpy.ops.wm.call_panel, "SUREFOOT_PT_picked")]:
        sys.setprofile(note_call)
        with user.in_viewport():
            call(name=name)
        yield from watch(user)
        yield from user.leave_popup()


def sidebar_panels():
    """Those of every feature too."""
    panels = ui.registered_classes(bpy.types.Panel)
    return {
        made.__name__ for made in panels if (made.bl_space_type, made.bl_region_type) == ("VIEW_3D", "UI")
    }


def drawing_functions():
    found = set()
    for path in UI.glob("panels/*.py"):
        for node in ast.parse(path.read_text(encoding="utf-8")).body:
            is_class = isinstance(node, ast.ClassDef)
            for part in node.body if is_class and node.name.startswith("SUREFOOT") else [node]:
                if isinstance(part, ast.FunctionDef) and "draw" in part.name:
                    found.add((f"panels/{path.name}", f"{node.name}.{part.name}" if is_class else part.name))
    return found


def chinese_is_ours():
    translations = bpy.app.translations
    assert translations.pgettext_iface("Simulate Jump", "Operator") == "模拟跳跃"
    assert translations.pgettext_tip("Radius of the capsule") == "胶囊体的半径"
    assert translated("Clip") == "片段", "Blender's own word for Clip means to crop"
