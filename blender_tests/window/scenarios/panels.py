"""Draws every panel, unfolded, at each stage of a character's life. Blender lays out those off screen too."""

import ast
import sys
from pathlib import Path

import bpy

from blender_tests.support import paths, rigs
from surefoot import ui
from surefoot.scene.data.store import current_record, store_of
from surefoot.ui.translations import translated

PANELS = Path(ui.__file__).parent / "panels"


def scenario(user):
    bpy.data.batch_remove(list(bpy.data.objects))
    yield from user.open_sidebar(unfolded=True)
    bpy.context.window_manager.surefoot_overlay = False
    called = yield from draw(user)
    assert {file for file, _ in called} <= {"main.py", "sections.py"}, "Most panels need an armature"

    bare = bpy.context.view_layer.objects.active = rigs.biped()
    called |= yield from draw(user)

    with user.in_viewport():
        rig = full_character(bare)
    called |= yield from draw(user)
    called |= yield from draw_menus(user)
    for _ in each_selection(rig):
        called |= yield from draw(user)
    assert not drawing_functions() - called, f"Never drawn: {drawing_functions() - called}"
    yield from in_chinese(user)

    bpy.data.actions.remove(store_of(rig).controller.skills["idle"].clip)
    yield from draw(user)
    bpy.data.batch_remove([*bpy.data.actions, *(found for found in bpy.data.objects if found != rig)])
    for _ in each_selection(rig):
        yield from draw(user)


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

    controller, take = store_of(rig).controller, current_record(rig).take
    take.path.marks.add().target = mark
    take.keys.add().kind = "CLIP"
    for skill in controller.skills:
        for items in (skill.conditions, skill.events, skill.pins):
            items.add()
    controller.clips.add().clip = controller.skills["idle"].clip
    controller.clips[0].own_contacts = True
    controller.clips[0].contacts.add()
    return rig


def each_selection(rig):
    """Selects a skill and a key of each kind, and each layer."""
    controller, take = store_of(rig).controller, current_record(rig).take
    for group, name, differs in (
        (controller, "skills", "kind"),
        (take, "keys", "kind"),
        (controller, "layers", "name"),
    ):
        for index in {getattr(item, differs): n for n, item in enumerate(getattr(group, name))}.values():
            setattr(group, f"{name}_index", index)
            yield


def watch(user, last):
    """Waits for the function named `last`. Returns (file, name) for each of ours that drew meanwhile."""
    called = set()

    def note(frame, event, _):
        if frame.f_code.co_filename.startswith(str(PANELS)):
            called.add((Path(frame.f_code.co_filename).name, frame.f_code.co_qualname))

    sys.setprofile(note)
    yield from user.until(lambda: any(name == last for _, name in called), last)
    sys.setprofile(None)
    return {(file, name) for file, name in called if "draw" in name}


def draw(user):
    user.region("UI").tag_redraw()
    return (yield from watch(user, "SUREFOOT_PT_main.draw"))


def draw_menus(user):
    called = set()
    for menu in ui.registered_classes(bpy.types.Menu):
        watching = watch(user, menu.draw.__qualname__)
        next(watching)
        with user.in_viewport():
            bpy.ops.wm.call_menu(name=menu.__name__)
        called |= yield from watching
        yield from user.tap("ESC")
    return called


def drawing_functions():
    found = set()
    for path in PANELS.glob("*.py"):
        for node in ast.parse(path.read_text(encoding="utf-8")).body:
            is_class = isinstance(node, ast.ClassDef)
            for part in node.body if is_class and node.name.startswith("SUREFOOT") else [node]:
                if isinstance(part, ast.FunctionDef) and "draw" in part.name:
                    found.add((path.name, f"{node.name}.{part.name}" if is_class else part.name))
    return found


def in_chinese(user):
    view, translations = bpy.context.preferences.view, bpy.app.translations
    view.language = "zh_HANS"
    yield from draw(user)
    yield from user.screenshot("chinese", "UI")
    assert translations.pgettext_iface("Simulate Jump", "Operator") == "模拟跳跃"
    assert translations.pgettext_tip("Radius of the capsule") == "胶囊体的半径"
    assert translated("Clip") == "片段", "Blender's own word for Clip means to crop"
    view.language = "en_US"
