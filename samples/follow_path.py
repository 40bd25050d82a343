"""Runs across a roof, jumps a gap to land on frame 120, rolls, and stops on a mark.

With Surefoot installed:  blender -b --python samples/follow_path.py
It saves follow_path.blend in the current folder. Open that, move the empties, and press Follow Path.
To follow a curve instead:  bpy.ops.surefoot.follow_path(path="Curve", speed=1.2)
"""

from pathlib import Path

import bpy

bpy.ops.surefoot.add_sample()
rig = bpy.context.object

for y, top in ((-6.0, 6.0), (-24.0, 5.5)):
    bpy.ops.mesh.primitive_cube_add(size=1.0, location=(40.0, y, top / 2), scale=(8.0, 16.0, top))
    bpy.context.object.name = "Roof"

marks = {
    "Start": ((40.0, 0.0, 6.0), {}),
    "Edge": ((40.0, -13.6, 6.0), {"kind": "TAKE_OFF"}),
    "Land": ((40.0, -16.8, 5.5), {"kind": "LANDING", "pinned": True, "frame": 120, "skill": "roll"}),
    "End": ((41.5, -27.0, 5.5), {"facing": True, "hold": 0.5}),
}
bpy.context.view_layer.objects.active = rig
bpy.ops.surefoot.add_take()
path = rig.surefoot.takes[-1].take.path
for name, (location, settings) in marks.items():
    mark = path.marks.add()
    mark.target = bpy.data.objects.new(name, None)
    mark.target.location = location
    bpy.context.scene.collection.objects.link(mark.target)
    for setting, value in settings.items():
        setattr(mark, setting, value)

bpy.ops.surefoot.follow_path(speed=4.0)

bake = rig.animation_data.action
print(f'Baked "{bake.name}": frames {bake.frame_range[0]:.0f} to {bake.frame_range[1]:.0f}')
bpy.ops.wm.save_as_mainfile(filepath=str(Path("follow_path.blend").resolve()))
