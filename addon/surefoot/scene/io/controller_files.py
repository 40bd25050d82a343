"""Controllers to and from files: JSON, or LuoYing XML."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from bpy.types import Object, Scene, ViewLayer

from ...engine.authoring.check import problems
from ...engine.errors import SurefootError
from ...engine.model.controller import Controller
from ...engine.model.skills import Skill, changed_skills
from ...engine.schema import Link, linked, resized
from ...formats.controller_file import ControllerFile, read_controller_file, write_controller
from ...formats.luoying.attributes import Host
from ...formats.luoying.elements import Element, parse, read_elements, write_elements
from ...formats.luoying.exporting import channel_elements, skill_elements, type_notes
from ...formats.luoying.importing import joined
from ...formats.luoying.timing import spelt_out
from ...formats.text import BadValue, check_file
from ..character import setup
from ..character.bound import bind_character
from ..character.copying import fitted_to, with_clips_of
from ..character.layer_weights import keys_following_layers
from ..rig.armature import pose_bones
from .binding import Binder

CAPSULE = ("radius", "height", "centre", "skin_width", "ground_check_radius")
SAME_SIZE = 0.2
"""One character measures this much more or less in another idle pose."""
SAME_SIZE_ON_OTHER_BONES = 0.02
"""Another character's lengths are left alone only if it is this close in height."""


class Exchange:
    """One import or export for a rig. Nothing is stored, not even its set-up, until that has worked.

    An import returns messages for the user.
    """

    def __init__(self, rig: Object, scene: Scene, view_layer: ViewLayer) -> None:
        view_layer.update()
        setup.check_rig(rig)
        self._rig, self._scene, self._binder = rig, scene, Binder(rig)
        self._own, self._generated, self._pose = setup.current(rig, scene, view_layer)

    def import_files(self, paths: Sequence[Path]) -> list[str]:
        for path in paths:
            check_file(path)
        if all(map(_is_xml, paths)):
            return self._join([element for path in paths for element in read_elements(path)])
        if len(paths) > 1:
            raise SurefootError("Choose one JSON file, or any number of XML files")
        return self._adopt(read_controller_file(paths[0]))

    def paste(self, text: str) -> list[str]:
        if not text.strip():
            raise SurefootError("There is nothing to paste: copy some LuoYing XML first")
        try:
            return self._join(parse(text))
        except BadValue as error:
            raise SurefootError(f"Cannot read the pasted text: {error}") from error

    def export(self, path: Path) -> list[str]:
        notes = []
        if _is_xml(path):
            with bind_character(self._rig, self._own, self._pose) as bound:
                timed = spelt_out(bound.character, self._host().gravity)
            channels, skills = channel_elements(timed, self._host()), skill_elements(timed, self._host())
            notes = type_notes(skills.values())
            write_elements(path, [*channels.values(), *skills.values()], notes)
        else:
            write_controller(path, self._own, self._generated.motor.height)
        if setup.needs_set_up(self._rig):
            self._keep(self._own)
        return notes

    def _join(self, elements: Sequence[Element]) -> list[str]:
        controller, notes = joined(self._own, elements, self._host())
        self._keep(controller)
        return notes

    def _adopt(self, file: ControllerFile) -> list[str]:
        own, notes = self._own, []
        named = self._binder.bound(file.controller, keep_missing=True)
        bones, playable = (self._binder.catalogues[link].names for link in (Link.BONE, Link.ACTION))
        fits = "body" in file.parts and set(linked(named.body, Link.BONE)) <= bones
        size = file.size or (named.motor.height if not fits and "height" in file.motor_settings else None)
        factor = self._generated.motor.height / size if size else 1.0
        if abs(factor - 1.0) > (SAME_SIZE if fits else SAME_SIZE_ON_OTHER_BONES):
            skills = changed_skills(named.skills, lambda skill: resized(skill, factor))
            named = replace(resized(named, factor), skills=skills)
            notes.append(f"Lengths and speeds were multiplied by {factor:.3g} to suit this character")

        given = {name: getattr(named.motor, name) for name in file.motor_settings}
        parts = {name: getattr(named, name) for name in file.parts}
        controller = replace(replace(own, **parts), motor=replace(own.motor, **given))
        spare = replace(own, skills=(*self._generated.skills, *own.skills))
        if not fits:
            controller = _with_own_body(controller, spare)
        elif controller.clip_rate != own.clip_rate:
            notes.append(f"Clip Frame Rate is now {controller.clip_rate:g}; it was {own.clip_rate:g}")
        controller = self._binder.bound(fitted_to(controller, spare, bones, playable), keep_missing=False)
        self._keep(controller)
        faults = [problem.text for problem in problems(controller, bones) if problem.fatal]
        return [*self._binder.not_found(file.controller), *notes, *faults]

    def _keep(self, controller: Controller) -> None:
        with keys_following_layers(self._rig):
            setup.keep(self._rig, controller, self._generated, self._pose)

    def _host(self) -> Host:
        bones = {bone.name: bone for bone in pose_bones(self._rig)}
        return Host(
            self._binder.catalogues[Link.ACTION].find,
            self._binder.catalogues[Link.BONE].find,
            lambda name: [name, *(above.name for above in bones[name].parent_recursive)],
            self._scene.gravity.length * self._own.motor.gravity_scale,
        )


def _is_xml(path: Path) -> bool:
    if path.suffix.lower() not in (".json", ".xml"):
        raise SurefootError(f'"{path.name}" is no controller file: its name must end in .json or .xml')
    return path.suffix.lower() == ".xml"


def _with_own_body(controller: Controller, own: Controller) -> Controller:
    """Also its capsule, and its masks and clips wherever the file names none."""
    spare, masks = {skill.name: skill for skill in own.skills}, {a.name: a.bones for a in own.layers}
    motions = {"", *(motion.name for motion in controller.motions)}

    def filled(skill: Skill) -> Skill:
        if skill.name not in spare or skill.motion or linked(skill, Link.ACTION):
            return skill
        motion = spare[skill.name].motion
        return replace(with_clips_of(skill, spare[skill.name]), motion=motion if motion in motions else "")

    return replace(
        controller,
        body=own.body,
        stance=own.stance,
        clip_rate=own.clip_rate,
        clips=own.clips,
        motor=replace(controller.motor, **{name: getattr(own.motor, name) for name in CAPSULE}),
        layers=tuple(replace(a, bones=a.bones or masks.get(a.name, ())) for a in controller.layers),
        skills=tuple(map(filled, controller.skills)),
    )
