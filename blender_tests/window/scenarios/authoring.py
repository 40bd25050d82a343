"""With the mouse: a move into a take, a state and a transition in the picture, a rename, and Auto Update."""

import bpy

from blender_tests.support import corpus, readback, shots
from blender_tests.window.scenarios.pictures import box, on_screen, shown
from surefoot.scene.data.store import current_record
from surefoot.ui.authoring.updating import watch
from surefoot.ui.viewport.live import playing


def scenario(user):
    bpy.data.batch_remove(list(bpy.data.objects))
    with user.in_viewport():
        (bpy.context.view_layer.objects.active,) = (
            found for found in corpus.load("fox") if found.type == "ARMATURE"
        )
    bpy.context.window_manager.surefoot_overlay = False
    view = user.area.spaces.active.region_3d
    view.view_location, view.view_distance = (0.0, 30.0, 0.0), 350.0
    user.area.spaces.active.overlay.show_overlays = False
    yield from user.open_sidebar(opened=["SUREFOOT_PT_animate"])
    yield from one_click_after_choosing_the_clip(user)
    yield from the_bake_updates_by_itself(user)
    yield from editing_in_the_picture(user)
    yield from the_move_has_a_key_in_live_play(user)


def rig():
    return bpy.context.view_layer.objects.active


def body():
    return rig().surefoot.controller.machines["Body"]


def keys():
    return readback.keys_of(current_record(rig()).bake)


def add_move(user, clip, name):
    """The dialog opens with its first field beside the pointer."""
    yield from user.click_operator("surefoot.add_move")
    x, y = user.mouse[0] - 45, user.mouse[1]
    for text, below in ((name, 34), (clip, 11)):
        yield from user.click(x, y - below)
        yield from user.type(text)
    yield from user.screenshot("add_move")
    yield from user.click(x, y - 153)


def one_click_after_choosing_the_clip(user):
    yield from add_move(user, "Survey", "look")
    yield from user.until(lambda: current_record(rig()), "the take")
    assert shots.report(rig()).status(0.1).skills == ["look"]


def the_bake_updates_by_itself(user):
    yield from user.wait(0.8)
    assert not watch.stale
    before = keys()
    yield from user.point_at("bpy.ops.surefoot.move_key(")
    bpy.context.scene.frame_set(11)
    yield from user.click()
    yield from user.until(lambda: watch.stale, "the bake to be out of date")
    yield from user.screenshot("stale")
    assert keys() == before
    bpy.context.window_manager.surefoot_auto_update = True
    yield from user.until(lambda: keys() != before, "the bake to be updated")
    bpy.context.window_manager.surefoot_auto_update = False
    assert "look" not in shots.report(rig()).status(0.1).skills


def place_of(user, name):
    card = shown(user)[0]
    return on_screen(user, card, box(card, name).centre)


def offsets(user):
    """Of each state's box from the first."""
    boxes = {node.name: rect for node, rect in shown(user)[0].picture.layout.boxes.items() if node.name}
    return {
        name: (rect.left - boxes["IDLE"].left, rect.top - boxes["IDLE"].top) for name, rect in boxes.items()
    }


def editing_in_the_picture(user):
    bpy.context.window_manager.surefoot_machine_picture = True
    yield from user.screenshot("picture")
    before, baked, card = offsets(user), keys(), shown(user)[0]
    left, top, right, bottom = card.picture.button
    yield from user.move(*on_screen(user, card, ((left + right) / 2, (top + bottom) / 2)))
    yield from user.wait()
    yield from user.click()
    yield from user.screenshot("new_state")
    yield from user.leave_popup()
    assert body().states[-1].name == "STATE" and before.items() <= offsets(user).items()

    yield from user.drag(place_of(user, "IDLE"), place_of(user, "STATE"))
    yield from user.screenshot("new_transition")
    yield from user.leave_popup()
    assert (body().transitions[-1].source, body().transitions[-1].target) == ("IDLE", "STATE")

    (x, y), placed = place_of(user, "STATE"), offsets(user)
    yield from user.drag((x, y), (x, y - 60))
    yield from user.screenshot("moved")
    moved = offsets(user)
    assert moved["STATE"][1] > placed["STATE"][1] and before.items() <= moved.items()

    yield from user.move(*place_of(user, "IDLE"))
    yield from user.wait()
    yield from user.click()
    yield from user.click(user.mouse[0] + 30, user.mouse[1])
    yield from user.type("STAND")
    yield from user.screenshot("renamed")
    yield from user.leave_popup()
    assert body().transitions[-1].source == "STAND"
    rig().surefoot.controller.skills["look"].title = "survey"
    with user.in_viewport():
        bpy.ops.surefoot.simulate()
    assert keys() == baked

    yield from user.move(*place_of(user, "STATE"))
    yield from user.wait()
    yield from user.tap("X")
    yield from user.screenshot("delete")
    yield from user.move(user.mouse[0], user.mouse[1] + 30)
    yield from user.tap("RET")
    yield from user.until(lambda: "STATE" not in body().states, "the state to go")
    assert len(body().transitions) == 10 and rig().type == "ARMATURE"


def the_move_has_a_key_in_live_play(user):
    yield from user.move_into()
    with user.in_viewport():
        rig().surefoot.controller.inputs_index = rig().surefoot.controller.inputs.find("look")
        bpy.ops.surefoot.bind_key("INVOKE_DEFAULT")
    yield from user.tap("K")
    with user.in_viewport():
        bpy.ops.surefoot.play("INVOKE_DEFAULT", practice=True)
    yield from user.tap("K")
    yield from user.until(
        lambda: [one.skill.name for one in playing().skills.running] == ["survey"], "the move"
    )
    yield from user.tap("ESC")
    yield from user.until(lambda: not playing(), "play to end")
