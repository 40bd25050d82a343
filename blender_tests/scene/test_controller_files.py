"""Import Controller, Export Controller and Paste XML, on real rigs."""

import bpy
import pytest

from surefoot.engine.authoring.check import problems
from surefoot.engine.model.skills import resolve_skills
from surefoot.formats.luoying.elements import inherit, read_elements
from surefoot.scene.data.store import current_record, read_controller
from surefoot.scene.io.controller_files import Exchange

from ..support import corpus, readback, rigs, shots
from ..test_shipping import ROOT

FIXTURES = ROOT / "blender_tests" / "fixtures"
SHOT = [(0.0, {"move": [0, 1]}), (0.2, {"jump": True}), (0.5, {"attack": True})]
JUMP = """<skillJump id="leap" animStart="JumpStart" animInAir="JumpLoop" animEnd="JumpEnd"
    jumpForce="0,400,0" useTimeInStart="0.5" useTimeInAir="2" useTimeInEnd="0.5" forceApplyTime="0.3" />"""


def messages(rig, file):
    return Exchange(rig, bpy.context.scene, bpy.context.view_layer).import_files([file])


def baked(rig):
    shots.take(SHOT, 1.0)
    return readback.keys_of(current_record(rig).bake)


def assert_luoyings_jump(rig):
    bpy.ops.surefoot.simulate_jump()
    assert shots.event_frames(rig, "launch") == pytest.approx([1 + 0.3 * 24], abs=1e-3)
    assert shots.flight_of(rig)[0] == pytest.approx(2.265, abs=3e-3)
    assert shots.states(rig) == ["IDLE", "JUMP", "IDLE"]


def test_export_then_import_gives_an_equal_controller_and_bake(tmp_path):
    file, rig = str(tmp_path / "hero.json"), shots.ready("sinbad")
    shots.jump_settings(rig).leap.height = 2.3
    rig.surefoot.controller.motor.radius = 1.1
    bpy.ops.surefoot.export_controller(filepath=file)
    controller, keys = read_controller(rig), baked(rig)
    rig.surefoot.controller.skills.remove(0)
    bpy.ops.surefoot.import_controller(filepath=file)
    assert read_controller(rig) == controller

    rig = shots.ready("sinbad")
    assert messages(rig, tmp_path / "hero.json") == []
    assert (read_controller(rig), baked(rig)) == (controller, keys)


def test_names_are_bound_loosely_and_the_rest_are_listed(tmp_path):
    rig = shots.character("sinbad")
    bpy.ops.surefoot.export_controller(filepath=str(tmp_path / "hero.json"))
    skills = rig.surefoot.controller.skills
    lost = skills["equip"].clip.name
    skills["attack"].clip.name = "Armature|slicevertical|BaseLayer.001"
    bpy.data.actions.remove(skills["equip"].clip)
    rig.data.bones["Waist"].name = "rig:Waist"
    assert messages(rig, tmp_path / "hero.json") == [f"Clips not found: {lost}"]
    assert read_controller(rig).body.spine == "rig:Waist"
    assert skills["attack"].clip.name == "Armature|slicevertical|BaseLayer.001"


@pytest.mark.parametrize("name", ["platformer", "rpg_hero", "sinbad"])
@pytest.mark.parametrize("character", ["sinbad", "bare"])
def test_a_sample_controller_works_on_any_rig(scene, character, name):
    rig = rigs.biped() if character == "bare" else shots.ready(character)
    bpy.context.view_layer.objects.active = rig
    bpy.ops.surefoot.setup_character()
    before = read_controller(rig)
    bpy.ops.surefoot.import_controller(filepath=str(ROOT / "samples" / "controllers" / f"{name}.json"))
    after = read_controller(rig)
    assert (after.body, after.layers, after.motor.radius) == (before.body, before.layers, before.motor.radius)
    assert [skill.plays for skill in after.skills[:8]] == [skill.plays for skill in before.skills[:8]]
    assert not any(problem.fatal for problem in problems(after, rig.data.bones))
    bpy.ops.surefoot.simulate_jump()
    launch, apex = (shots.event_frames(rig, event)[0] for event in ("launch", "apex"))
    share = {"platformer": 2.0 / 1.8, "rpg_hero": 0.8 / 1.8, "sinbad": 5.0 / 9.0}[name]
    rise = readback.travel(rig, [int(launch), apex])[:, 2]
    assert rise[1] - rise[0] == pytest.approx(share * after.motor.height, rel=0.03)


def test_luoyings_jump_from_the_games_files(tmp_path):
    rig, folder = shots.ready("sinbad"), corpus.path("luoying-skills/skill.xml").parent
    files = [{"name": file.name} for file in folder.glob("*.xml")]
    bpy.ops.surefoot.import_controller(directory=str(folder), files=files)
    assert read_controller(rig).jump == "skillSinbadJumpTest"
    assert_luoyings_jump(rig)
    bpy.ops.surefoot.export_controller(filepath=str(tmp_path / "all.XML"))
    assert 'animation="n_defence2" weaponStateLimit="rightSword"' in (tmp_path / "all.XML").read_text()


def test_luoyings_jump_pasted_alone():
    rig = shots.ready("sinbad")
    bpy.ops.surefoot.paste_xml(text=JUMP)
    assert_luoyings_jump(rig)


def test_the_samples_xml_is_one_that_luoying_can_run(tmp_path):
    file, rig = tmp_path / "hero.xml", shots.ready("sample")
    before = resolve_skills(read_controller(rig).skills)
    bpy.ops.surefoot.export_controller(filepath=str(file))
    skills = {e.id: e for e in inherit({e.id: e for e in read_elements(file)}).values() if e.tag != "channel"}
    assert "skillBase" not in {skill.tag for skill in skills.values()}
    assert all(
        float(skill.attributes.get("useTime", 1)) > 0.0 for skill in skills.values() if skill.id != "jump"
    )
    assert [skills[name].attributes["animation"] for name in ("walk", "run", "fall")] == [
        "Walk",
        "Run",
        "Jump Air",
    ]
    assert "define these: fall, gesture, move" in file.read_text()
    bpy.ops.surefoot.import_controller(filepath=str(file))
    after = resolve_skills(read_controller(rig).skills)
    for name in ("walk", "run", "fall"):
        assert (after[name].kind, after[name].plays) == (before[name].kind, before[name].plays)


@pytest.mark.filterwarnings("error")
def test_a_path_may_start_at_the_blend_file(tmp_path):
    shots.ready("sample")
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
    bpy.ops.surefoot.export_controller(filepath="//hero.json")
    bpy.ops.surefoot.import_controller(directory="//", files=[{"name": "hero.json"}])
    assert (tmp_path / "hero.json").is_file()


def test_the_default_jump_is_the_same_through_xml(tmp_path):
    file, rig = str(tmp_path / "hero.xml"), shots.ready("sinbad")
    bpy.ops.surefoot.export_controller(filepath=file)
    bpy.ops.surefoot.simulate_jump()
    before = [*shots.flight_of(rig), *shots.event_frames(rig, "launch")]
    rig = shots.ready("sinbad")
    bpy.ops.surefoot.import_controller(filepath=file)
    bpy.ops.surefoot.simulate_jump()
    assert [*shots.flight_of(rig), *shots.event_frames(rig, "launch")] == pytest.approx(before, abs=1e-3)


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.json", '{"skills": 1}'), ("a.xml", f'{JUMP}<skillRun id="a" extends="a"/>'), ("a.txt", "")],
    ids=["json", "xml", "other"],
)
def test_a_failed_import_changes_nothing(scene, tmp_path, name, text):
    rig = bpy.context.view_layer.objects.active = rigs.biped()
    (tmp_path / name).write_text(text)
    with pytest.raises(RuntimeError, match=r"a\.json|circle|must end in"):
        bpy.ops.surefoot.import_controller(filepath=str(tmp_path / name))
    assert (rig.surefoot.format, len(rig.surefoot.controller.skills)) == (0, 0)


@pytest.mark.parametrize("stem", ["format_1", "format_2", "format_3"])
def test_released_files_open_whole_and_bake(stem):
    bpy.ops.wm.open_mainfile(filepath=str(FIXTURES / f"{stem}.blend"), load_ui=False)
    rig = bpy.context.view_layer.objects.active
    controller, frames = read_controller(rig), shots.baked_frames(rig)
    assert (len(rig.surefoot.takes), controller.jump, controller.motor.air_jumps) == (2, "leap", 1)
    saved = readback.travel(rig, frames)
    assert abs(saved[-1, 1] - saved[0, 1]) > 1.0
    bpy.ops.surefoot.simulate()
    assert readback.travel(rig, frames) == pytest.approx(saved, abs=0.01)

    rig.surefoot.controller.skills.remove(len(controller.skills) - 1)
    assert messages(rig, FIXTURES / f"{stem}.controller.json") == []
    assert read_controller(rig) == controller
    bpy.ops.surefoot.import_take(filepath=str(FIXTURES / f"{stem}.take.json"))
    bpy.ops.surefoot.simulate()
    assert readback.travel(rig, frames) == pytest.approx(saved, abs=0.01)
