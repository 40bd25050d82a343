"""Reading colliders from real scenes, and noticing when they change."""

import bmesh
import bpy
import numpy as np
import pytest
from pytest import approx

from blender_tests.engine.motor.scenes import Actor, go, soles
from blender_tests.support import corpus
from surefoot.engine.errors import SurefootError
from surefoot.scene.world import collider_cache, colliders
from surefoot.scene.world.colliders import read_world, revision


@pytest.fixture
def frame_changes(scene):
    changes = []
    bpy.app.handlers.frame_change_pre.append(lambda *_: changes.append(0))
    yield changes
    bpy.app.handlers.frame_change_pre.pop()


def cube(name="Cube", **placement):
    bpy.ops.mesh.primitive_cube_add(**placement)
    bpy.context.object.name = name
    return bpy.context.object


def reading(collection="", frame=1, **options):
    return read_world(bpy.context.scene, bpy.context.view_layer, collection, frame, **options)


def top(x=0.0, y=0.0, **options):
    with reading(**options) as world:
        hit = world.raycast((x, y, 50), (0, 0, -1), 100, 0)
    return hit and (hit.name, round(hit.point[2], 4))


def names(**options):
    with reading(**options) as world:
        return {collider.name for collider in (*world.colliders, *world.moving(0))}


def collected(name, *objects, linked=True):
    collection = bpy.data.collections.new(name)
    for one in objects:
        one.users_collection[0].objects.unlink(one)
        collection.objects.link(one)
    if linked:
        bpy.context.scene.collection.children.link(collection)
    return collection


def keyed(thing, path, *keys):
    for frame, value in keys:
        setattr(thing, path, value)
        thing.keyframe_insert(path, frame=frame)


def test_modifiers_mirrors_and_uneven_scales_collide_as_they_look(scene):
    block = cube()
    block.modifiers.new("Array", "ARRAY").count = 3
    block.scale = (-2, 1, 0.25)
    assert [top(x) for x in (-9.9, -10.1, 2.1)] == [("Cube", 0.25), None, None]


def test_collection_instances(scene):
    kit = collected("Kit", cube(), linked=False)
    for x in (5, 10):
        bpy.ops.object.collection_instance_add(collection=kit.name, location=(x, 0, x))
    assert [top(x) for x in (0, 5, 10)] == [None, ("Kit", 6), ("Kit.001", 11)]
    bpy.data.objects["Cube"].data.vertices[1].co.z = 3
    assert top(4.001, -0.999)[1] == approx(8, abs=0.01)


def test_geometry_node_instances(scene):
    bpy.ops.mesh.primitive_plane_add(size=10)
    tree = bpy.data.node_groups.new("Scatter", "GeometryNodeTree")
    for side in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    kinds = "NodeGroupInput", "GeometryNodeMeshCube", "GeometryNodeInstanceOnPoints", "NodeGroupOutput"
    points, block, scatter, result = (tree.nodes.new(kind) for kind in kinds)
    tree.links.new(points.outputs[0], scatter.inputs["Points"])
    tree.links.new(block.outputs[0], scatter.inputs["Instance"])
    tree.links.new(scatter.outputs[0], result.inputs[0])
    bpy.context.object.modifiers.new("Scatter", "NODES").node_group = tree
    assert [top(5, 5), top(-5, 5), top()] == [("Plane", 0.5), ("Plane", 0.5), None]
    block.inputs["Size"].default_value = (1, 1, 4)
    assert top(5, 5) == ("Plane", 2)


def test_curves_and_text_collide_only_with_a_surface(scene):
    bpy.ops.object.text_add(location=(20, 0, 0))
    bpy.ops.curve.primitive_bezier_circle_add()
    assert names() == {"Text"}
    bpy.context.object.data.bevel_depth = 0.25
    assert top(1)[1] == approx(0.25, abs=0.01)


@pytest.mark.parametrize("name", ["knight", "robot", "robot-ik", "sinbad", "fox"])
def test_a_character_s_own_objects_are_no_colliders(name):
    rig = corpus.character(name)
    if bpy.context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    own = {found.name for found in rig.children_recursive} | {"Icosphere"}
    cube("Crate")
    assert "Crate" in names()
    assert not names() & own


def test_props_and_widgets_are_no_colliders_unless_asked_for(scene):
    bpy.ops.object.armature_add()
    rig = bpy.context.object
    cube("Skin").modifiers.new("Armature", "ARMATURE").object = rig
    sword = cube("Sword")
    sword.constraints.new("CHILD_OF").target = rig
    cube("Gem").parent = sword
    rig.pose.bones[0].custom_shape = cube("Shape")
    cube("WGT-rig_root")
    assert names() == set()
    assert names(also=[sword]) == {"Sword"}


HIDERS = {
    "eye": lambda block, layer: block.hide_set(True),
    "monitor": lambda block, layer: setattr(block, "hide_viewport", True),
    "excluded": lambda block, layer: setattr(layer, "exclude", True),
    "collection eye": lambda block, layer: setattr(layer, "hide_viewport", True),
    "collection monitor": lambda block, layer: setattr(layer.collection, "hide_viewport", True),
}


@pytest.mark.parametrize("how", HIDERS)
def test_a_hidden_object_collides_only_in_a_chosen_collection_and_stays_hidden(scene, how):
    cube("Other", location=(9, 0, 0))
    block = cube(location=(0, 0, 1))
    block.modifiers.new("Array", "ARRAY").count = 2
    collection = collected("Proxies", block)
    HIDERS[how](block, bpy.context.view_layer.layer_collection.children["Proxies"])
    assert names() == {"Other"}
    assert top(2, collection="Proxies") == ("Cube", 2)
    block.data.transform(np.diag([1, 1, 2, 1]).tolist())
    block.data.update()
    assert top(2, collection="Proxies") == ("Cube", 3)
    assert top(collection="Proxies", frozen=True) == ("Cube", 3)
    assert names(collection="Proxies") == {"Cube"}
    assert not block.visible_get()
    assert block.users_collection == (collection,)


def test_a_missing_collection_is_named(scene):
    with pytest.raises(SurefootError, match='"Gone"'):
        names(collection="Gone")


def test_an_unchanged_or_moved_collider_is_not_read_again(scene, monkeypatch):
    block = cube()
    top()
    reads = []
    monkeypatch.setattr(
        colliders, "read_mesh", lambda shown: reads.append(0) or collider_cache.read_mesh(shown)
    )
    block.location.z = 2
    scene.frame_set(9)
    cube("New", location=(9, 0, 0))
    assert top() == ("Cube", 3)
    assert len(reads) == 1


def raise_vertices(block):
    for vertex in block.data.vertices:
        vertex.co.z += 1


def raise_in_edit_mode(block):
    bpy.ops.object.mode_set(mode="EDIT")
    mesh = bmesh.from_edit_mesh(block.data)
    bmesh.ops.translate(mesh, verts=mesh.verts, vec=(0, 0, 1))
    bmesh.update_edit_mesh(block.data)


def raise_by_modifier(block):
    modifier = block.modifiers.new("Displace", "DISPLACE")
    modifier.direction, modifier.mid_level = "Z", 0


def swap_mesh(block):
    other = cube(size=4, location=(50, 0, 0))
    block.data = other.data


EDITS = [
    (raise_vertices, ("Cube", 2)),
    (raise_in_edit_mode, ("Cube", 2)),
    (raise_by_modifier, ("Cube", 2)),
    (swap_mesh, ("Cube", 2)),
    (lambda block: setattr(block, "scale", (1, 1, 2)), ("Cube", 2)),
    (lambda block: setattr(block, "name", '箱 "1"'), ('箱 "1"', 1)),
    (lambda block: block.hide_set(True), None),
    (lambda block: bpy.data.objects.remove(block), None),
]


@pytest.mark.parametrize(("edit", "expected"), EDITS)
def test_an_edit_is_noticed(scene, edit, expected):
    block = cube()
    assert top() == ("Cube", 1)
    before = revision()
    edit(block)
    assert top() == expected
    assert revision() != before


def test_an_edit_made_while_hidden_is_noticed(scene):
    block = cube()
    top()
    block.hide_viewport = True
    raise_vertices(block)
    assert top() is None
    block.hide_viewport = False
    assert top() == ("Cube", 2)


def test_an_edit_is_noticed_without_the_handlers(scene):
    colliders.unregister()
    block = cube()
    top()
    raise_vertices(block)
    assert top() == ("Cube", 2)
    colliders.register()


def test_undo_and_loading_are_noticed(scene, tmp_path):
    block = cube()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "low.blend"))
    bpy.ops.ed.undo_push()
    raise_vertices(block)
    bpy.ops.ed.undo_push()
    assert top() == ("Cube", 2)
    bpy.ops.ed.undo()
    assert top() == ("Cube", 1)
    bpy.ops.ed.redo()
    assert top() == ("Cube", 2)
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "low.blend"))
    assert top() == ("Cube", 1)


def test_an_animated_mesh_is_taken_at_the_start_frame(scene):
    block = cube()
    block.shape_key_add()
    key = block.shape_key_add()
    for point in key.data:
        point.co.z += 1
    keyed(key, "value", (1, 0), (11, 1))
    assert [top(frame=frame) for frame in (1, 11, 1)] == [("Cube", 1), ("Cube", 2), ("Cube", 1)]


def test_posing_a_character_leaves_the_revision_alone():
    rig = corpus.character("knight")
    cube()
    names()
    before = revision()
    rig.pose.bones[1].location.x += 1
    rig.location.x += 1
    rig.select_set(True)
    bpy.context.view_layer.update()
    bpy.context.scene.frame_set(7)
    names()
    assert revision() == before


def ride(fps, instanced):
    bpy.ops.wm.read_homefile(use_empty=True)
    scene = bpy.context.scene
    scene.render.fps, scene.render.fps_base = (30, 1.001) if fps == 29.97 else (fps, 1)
    deck = cube(location=(0, 0, -0.2))
    deck.scale = (5, 4, 0.2)
    if instanced:
        bpy.ops.object.collection_instance_add(collection=collected("Kit", deck, linked=False).name)
    else:
        bpy.ops.object.empty_add()
        deck.parent = bpy.context.object
    end = 11 + 2 * scene.render.fps / scene.render.fps_base
    keyed(bpy.context.object, "location", (11, (0, 0, 0)), (end, (4, 0, 3)))
    keyed(bpy.context.object, "rotation_euler", (11, (0, 0, 0)), (end, (0, 0, np.pi)))
    scene.frame_set(20, subframe=0.5)
    with reading(frame=11) as world:
        actor = Actor(world, (2, 0, 0))
        actor.run(2, go(0))
        assert world.top_of(actor.state.support, 1.004)[2] == approx(1.509, abs=2e-3)
    assert (scene.frame_current, scene.frame_subframe) == (20, 0.5)
    return soles(actor.states)


@pytest.mark.parametrize("instanced", [False, True])
def test_an_animated_platform_gives_the_same_path_at_any_frame_rate(instanced):
    path = ride(60, instanced)
    assert path[-1] == approx((2, 0, 3), abs=1e-4)
    for fps in (24, 29.97, 30):
        assert ride(fps, instanced) == approx(path, abs=1e-4)


def test_the_frame_changes_only_for_animated_colliders_and_never_when_frozen(frame_changes):
    block = cube()
    assert top(frame=5) == ("Cube", 1)
    keyed(block, "location", (5, (0, 0, 4)), (1, (0, 0, 0)))
    assert top(frame=5, frozen=True) == ("Cube", 1)
    assert not frame_changes
    assert top(frame=5) == ("Cube", 5)
    assert frame_changes
