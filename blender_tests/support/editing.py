"""What an animator does round a bake, by hand."""

import bpy

from blender_tests.support import layering, readback, rigs
from surefoot.scene.actions.slots import add_strip, all_curves, assign

STRIP_SETTINGS = (
    *("frame_start", "frame_end", "action_frame_start", "action_frame_end", "scale", "repeat"),
    *("blend_type", "extrapolation", "blend_in", "blend_out", "use_reverse", "mute"),
)


def small_character():
    """A new file with a plain biped that is set up, and plays a clip of its own."""
    bpy.ops.wm.read_homefile(use_empty=True)
    rig = select(rigs.biped())
    path = f'pose.bones["{rig.data.bones[1].name}"].rotation_quaternion'
    nod = layering.action("Nod", rig, {path: [(1, 0, 0, 0), (0.99, 0.14, 0, 0)]})
    nod.use_fake_user = True
    bpy.ops.surefoot.setup_character()
    assign(rig, nod)
    return rig


def select(*chosen):
    bpy.context.view_layer.update()
    for found in bpy.context.view_layer.objects:
        found.select_set(found in chosen)
    bpy.context.view_layer.objects.active = chosen[0]
    return chosen[0]


def jump(frame, **settings):
    readback.go_to(frame)
    bpy.ops.surefoot.simulate_jump(**settings)


def edit(action, amount=0.1):
    curve = max(all_curves(action), key=lambda curve: len(curve.keyframe_points))
    curve.keyframe_points[len(curve.keyframe_points) // 2].co.y += amount


def place(rig, action, frames):
    """On a new track, once on each of `frames`."""
    track = rig.animation_data.nla_tracks.new()
    for frame in reversed(frames):
        add_strip(rig, track, action).frame_start_ui = frame
    return track


def push_down(rig):
    """As the NLA editor's button, which names the track and the strip for the action."""
    animation = rig.animation_data
    track = animation.nla_tracks.new()
    track.name, strip = animation.action.name, add_strip(rig, track, animation.action)
    strip.blend_type, strip.extrapolation = animation.action_blend_type, animation.action_extrapolation
    animation.action, animation.action_blend_type = None, "REPLACE"
    return strip


def settings_of_strip(strip):
    return tuple(getattr(strip, name) for name in STRIP_SETTINGS)


def strips(rig):
    tracks = rig.animation_data.nla_tracks
    return {(track.name, strip.name): settings_of_strip(strip) for track in tracks for strip in track.strips}


def duplicate(rig, way, folder=None):
    """With its children, as Shift-D, Alt-D, a script or File > Append does. The duplicate is then active."""
    before = set(bpy.data.objects)
    if way == "copy":
        bpy.context.scene.collection.objects.link(rig.copy())
    elif way == "append":
        file = str(folder / f"appended-{len(before)}.blend")
        bpy.ops.wm.save_as_mainfile(filepath=file, copy=True)
        with bpy.data.libraries.load(file) as (_, wanted):
            wanted.objects = [found.name for found in (rig, *rig.children)]
        for found in set(bpy.data.objects) - before:
            bpy.context.scene.collection.objects.link(found)
    else:
        select(rig, *rig.children)
        bpy.ops.object.duplicate(linked=way == "alt-d")
    return select(next(found for found in set(bpy.data.objects) - before if found.type == "ARMATURE"))


def reopen(folder):
    """Twice, since an action can outlive its last user by one save. Returns the active object."""
    for _ in range(2):
        bpy.ops.wm.save_as_mainfile(filepath=str(folder / "shot.blend"))
        bpy.ops.wm.open_mainfile(filepath=str(folder / "shot.blend"), load_ui=False)
    return bpy.context.view_layer.objects.active


def overridden(rig, folder):
    """A new file, with a library override of the rig as it is now."""
    name, file = rig.name, str(folder / "library.blend")
    bpy.ops.wm.save_as_mainfile(filepath=file, copy=True)
    bpy.ops.wm.read_homefile(use_empty=True)
    with bpy.data.libraries.load(file, link=True) as (_, wanted):
        wanted.objects = [name]
    scene, layer = bpy.context.scene, bpy.context.view_layer
    scene.collection.objects.link(wanted.objects[0])
    override = wanted.objects[0].override_hierarchy_create(scene, layer, do_fully_editable=True)
    if wanted.objects[0] in scene.collection.objects[:]:
        scene.collection.objects.unlink(wanted.objects[0])
    return select(override)


def markers():
    return sorted((marker.name, marker.frame) for marker in bpy.context.scene.timeline_markers)
