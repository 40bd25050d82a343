"""Which bone follows which: found automatically, edited, kept and saved."""

from dataclasses import replace

import bpy
import pytest
from hypothesis import given
from hypothesis import strategies as st

from blender_tests.support import corpus, rigs
from surefoot.engine.errors import SurefootError
from surefoot.engine.model.retargeting import Follow, Pair
from surefoot.formats.map_file import preset_path, read_map, write_map
from surefoot.scene.retarget import bone_maps
from surefoot.scene.rig.anatomy import find_body

FINGERS = ("thumb", "index", "middle", "ring", "pinky")
HAND = rigs.chain("thumb{}.L", "hand.L", [(0.74 + 0.02 * n, -0.03 - 0.02 * n, 1.42) for n in range(4)]) + [
    row
    for place, finger in enumerate(FINGERS[1:])
    for row in rigs.chain(
        finger + "{}.L", "hand.L", [(0.82 + 0.03 * n, 0.02 * place - 0.03, 1.43) for n in range(4)]
    )
]


def mapped(target, source):
    pairs = bone_maps.pairs_for(target, source, find_body(target), find_body(source))
    assert len({pair.control or pair.target for pair in pairs}) == len(pairs)
    return {pair.target: pair for pair in pairs}


def sources(pairs):
    return {target: pair.source for target, pair in pairs.items()}


def copy_of(rig):
    copy = rig.copy()
    copy.data = rig.data.copy()
    bpy.context.scene.collection.objects.link(copy)
    return copy


@pytest.fixture
def presets(tmp_path, monkeypatch):
    monkeypatch.setattr(bone_maps, "preset_folder", lambda: tmp_path / "presets")
    return tmp_path / "presets"


@pytest.mark.parametrize("names", rigs.SCHEMES)
def test_every_naming_scheme_maps(scene, names):
    other = [(name, parent, head, (*tail[:2], tail[2] + 0.01)) for name, parent, head, tail in rigs.BIPED]
    pairs = mapped(rigs.biped(), rigs.biped(names, facing=1.0, bones=other))
    assert sources(pairs) == rigs.scheme_names(names)
    aimed = {name[:-2] for name, pair in pairs.items() if pair.follow is Follow.AIM}
    assert aimed == {"thigh", "shin", "upper_arm", "forearm"}


def test_nameless_fingers_are_told_by_position(scene):
    source = rigs.biped(bones=rigs.BIPED + HAND[::-1], facing=2.0)
    names = rigs.scramble(source, 3)
    assert sources(mapped(rigs.biped(bones=rigs.BIPED + HAND), source)) == names


def test_real_fingers_map_without_their_names():
    source = corpus.character("unreal")
    target = rigs.biped(bones=rigs.BIPED + HAND)
    named = sources(mapped(target, source))
    assert [named[f"{finger}2.R"] for finger in FINGERS] == [f"{finger}_02_r" for finger in FINGERS]
    names = rigs.scramble(source, 1)
    assert sources(mapped(target, source)) == {bone: names[other] for bone, other in named.items()}


@pytest.mark.parametrize("name", ["sinbad", "robot", "fox", "cmu"])
def test_a_scrambled_copy_maps_bone_for_bone(name):
    source = corpus.character(name)
    target = copy_of(source)
    names = rigs.scramble(target, 5)
    body, pairs = find_body(source), mapped(target, source)
    hips = source.data.bones[body.hips]
    for bone in {hips.name, *(below.name for below in hips.children_recursive), *(g.end for g in body.legs)}:
        assert (pairs[names[bone]].source, pairs[names[bone]].share) == (bone, 0.0)


def test_a_longer_spine_is_spread_and_twists_and_props_follow(scene):
    spine = rigs.chain("back{}", "hips", [(0, 0, 1.05 + 0.2 * n / 3) for n in range(4)])
    prop = ("sword", "hand.L", (0.8, 0, 1.4), (0.8, -0.5, 1.4))
    twist = ("forearm_twist.L", "forearm.L", (0.655, 0.005, 1.43), (0.7, 0, 1.43))
    body = [(name, "back3" if name == "chest" else parent, *ends) for name, parent, *ends in rigs.BIPED]
    target = rigs.biped(bones=[body[0], *spine, *body[2:], prop, twist])
    pairs = mapped(target, rigs.biped("mixamo", bones=[*rigs.BIPED, prop]))
    order = [f"mixamorig7:{name}" for name in ("Hips", "Spine", "Spine2")]
    places = [order.index(pairs[n].source) + pairs[n].share for n in ("back1", "back2", "back3", "chest")]
    assert 0.0 < places[0] < places[1] < places[2] < places[3] == 2.0
    assert pairs["sword"] == Pair("sword", "sword", Follow.ALL)
    assert pairs["forearm_twist.R"] == Pair(
        "forearm_twist.R", "mixamorig7:RightForeArm", Follow.TWIST, "mixamorig7:RightHand", 0.75
    )


def test_rigify_is_keyed_on_its_controls(scene):
    source, rig = rigs.biped(bones=rigs.BIPED + HAND), rigs.rigify_human()
    controls = {
        pair.source: pair.control for pair in mapped(rig, source).values() if "tweak" not in pair.control
    }
    expected = {"hips": "torso", "chest": "spine_fk.003", "neck": "neck", "head": "head"}
    expected |= {"shoulder.L": "shoulder.L", "shin.R": "shin_fk.R", "toe.L": "toe_fk.L"}
    expected |= {"hand.L": "hand_fk.L", "ring2.L": "f_ring.02.L", "thumb1.R": "thumb.01.R"}
    assert expected.items() <= controls.items()
    assert {"DEF-spine.001", "DEF-spine.005"} <= mapped(rig, source).keys()
    assert all(pair.source.startswith("DEF-") for pair in mapped(source, rig).values())


def test_creatures_map_chain_to_chain():
    fox = corpus.character("fox")
    arm = mapped(rigs.biped(), fox)["upper_arm.L"]
    assert (arm.source, arm.doubtful) == ("b_LeftUpperArm_09", True)
    pairs = mapped(fox, rigs.rigify("wolf"))
    assert pairs["b_LeftUpperArm_09"].source == "DEF-front_thigh.L"
    assert pairs["b_RightLeg01_019"].source == "DEF-thigh.R"
    assert pairs["b_Tail03_014"].source == "DEF-spine"


def test_snakes_of_two_lengths_map(scene):
    pairs = mapped(rigs.snake(6), rigs.snake(10))
    assert [pairs[f"segment{n}"].source for n in (1, 6)] == ["segment1", "segment10"]
    assert len(pairs) == 6


def test_an_edited_map_is_kept_for_its_source_until_a_bone_goes(scene):
    source, other, rig = rigs.biped("mixamo"), rigs.biped("daz"), rigs.biped()
    for each in (other, source):
        bpy.ops.surefoot.auto_map(source=each.name)
    stored = bone_maps.stored_map(rig, source)
    next(pair for pair in stored.pairs if pair.target == "head").source = "mixamorig7:Neck"
    bpy.ops.surefoot.edit_list(owner=stored.path_from_id(), field="pairs", change="ADD")
    assert mapped(rig, source)["head"].source == "mixamorig7:Neck"
    assert mapped(rig, other)["head"].source == "head"
    source.data.bones["mixamorig7:Neck"].name = "Throat"
    assert mapped(rig, source)["head"].source == "mixamorig7:Head"


def test_a_preset_ignores_prefixes_and_lists_what_is_missing(scene, presets):
    source, other, rig = rigs.biped("mixamo"), rigs.biped("mixamo"), rigs.biped()
    for bone in other.data.bones:
        bone.name = bone.name.replace("mixamorig7:", "mixamorig:").replace("LeftToeBase", "Stub")
    bpy.ops.surefoot.auto_map(source=source.name)
    bone_maps.stored_map(rig, source).pairs[0].correction = (0.5, 0.0, 0.0)
    bpy.ops.surefoot.save_map(preset="Mixamo: mine")
    assert bone_maps.preset_names() == ["Mixamo_ mine"]
    assert bone_maps.load_preset(rig, other, "Mixamo: mine") == ["mixamorig7:LeftToeBase"]
    pairs = mapped(rig, other)
    assert pairs["hips"] == Pair("hips", "mixamorig:Hips", correction=(0.5, 0.0, 0.0))
    assert pairs["toe.L"] == Pair("toe.L", doubtful=True)


@pytest.mark.parametrize("text", ["", "[]", '{"pairs": [{"share": 2}]}', '{"pairs": [{"target": "x"}]}'])
def test_a_bad_preset_leaves_the_map_alone(scene, presets, text):
    source, rig = rigs.biped("mixamo"), rigs.biped()
    pairs = bone_maps.auto_map(rig, source)
    presets.mkdir()
    (presets / "bad.json").write_text(text)
    with pytest.raises(RuntimeError, match="bad"):
        bpy.ops.surefoot.load_map(source=source.name, preset="bad")
    assert bone_maps.kept_pairs(rig, source) == pairs


NAMES = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0"), max_size=80)


@given(NAMES, NAMES, st.sampled_from(Follow), st.floats(0.0, 1.0))
def test_any_map_survives_its_file_under_any_name(tmp_path_factory, name, bone, follow, share):
    folder = tmp_path_factory.getbasetemp()
    pair = Pair(bone, name, follow, share=share)
    path = preset_path(folder, f"../{name}x" if len(name) < 50 else f"x{name}")
    write_map(path, [pair, replace(pair, doubtful=True)])
    assert path.parent == folder
    assert read_map(path) == (pair, replace(pair, doubtful=True))


def test_a_preset_needs_a_name(tmp_path):
    with pytest.raises(SurefootError, match="name"):
        preset_path(tmp_path, "..")
