"""A hero runs through a crowd past a guard, who gives chase, and then trips and falls as a ragdoll."""

import bpy

bpy.ops.surefoot.add_sample()
hero, scene = bpy.context.object, bpy.context.scene
bpy.data.batch_remove([found for found in scene.objects if hero not in (found, found.parent)])
scene.frame_end = 96

bpy.ops.object.select_grouped(type="CHILDREN_RECURSIVE", extend=True)
bpy.ops.object.duplicate()
bpy.context.object.name, bpy.context.object.location = "Guard", (2.5, 1.0, 0.0)
bpy.ops.surefoot.add_behaviour(preset="GUARD", target=hero.name)

bpy.ops.mesh.primitive_plane_add(size=40.0)
bpy.ops.object.empty_add(location=(0.0, -6.0, 0.0))
bpy.context.object.name = "Market"
bpy.ops.object.empty_add(location=(0.0, -14.0, 0.0))
bpy.context.object.name = "Exit"

bpy.context.view_layer.objects.active = hero
bpy.ops.surefoot.add_crowd(count=4, area="Market", distance=3.0, size_variety=0.0, preview=True)
bpy.ops.surefoot.go_to(target="Exit", speed=3.5)
bpy.ops.surefoot.simulate_scene()
bpy.ops.surefoot.ragdoll(start=70)
