"""What each command does to one file, inside Blender."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import bpy
from bpy.types import Object

from ..engine.animation.weight import Weight
from ..engine.errors import SurefootError
from ..engine.jobs import Job
from ..engine.model.navigation import OF_NEXT_ORDER
from ..engine.model.orders import OrderKind
from ..engine.model.retargeting import Retargeting, RootMotion
from ..scene.actions.slots import frame_span
from ..scene.bake import requests
from ..scene.bake.takes import require_record
from ..scene.character.sessions import find_problems, open_session
from ..scene.character.setup import fitting_actions
from ..scene.crowds.participants import participants
from ..scene.crowds.together import bake_together
from ..scene.data.store import store_of
from ..scene.export import export_game
from ..scene.io.importing import imported, open_file
from ..scene.io.take_files import import_take
from ..scene.navigation.orders import give_order, order_key
from ..scene.retarget.retargeting import retarget
from .backups import backed_up
from .saving import save_blend
from .work import Report, Work

T = TypeVar("T")
Progress = Callable[[str], None]


class CommandRun:
    """The character's file, opened, with the character active."""

    def __init__(self, work: Work, progress: Progress) -> None:
        self.work, self.options, self._progress = work, work.options, progress
        open_file(Path(work.options.get("onto") or work.input))
        context: Any = bpy.context
        self.scene, self.layer = context.scene, context.view_layer
        objects, active = list(self.layer.objects), self.layer.objects.active
        if work.command == "scene" and not self.options["controller"]:  # Any of them will do.
            active = next((found for found in objects if found.type == "ARMATURE"), None)
        self.rig = _armature(objects, self.options["armature"], active)
        self.layer.objects.active = self.rig
        if self.options["controller"]:
            _import_controller(self.options["controller"])

    @property
    def place(self) -> tuple[Object, Any, Any]:
        return self.rig, self.scene, self.layer

    def finish(self, job: Job[T]) -> T:
        shown = 0
        while True:
            try:
                tenths = int(10 * next(job))
            except StopIteration as done:
                return done.value
            if tenths > shown:
                self._progress(f"{Path(self.work.input).name}: {10 * tenths}%")
                shown = tenths


def carry_out(work: Work, progress: Progress) -> Report:
    try:
        run = CommandRun(work, progress)
        report = COMMANDS[work.command](run)
        if work.output:
            with backed_up(work.in_the_way()) as kept:
                outputs, messages = _write(run, Path(work.output))
            report |= {
                "outputs": [str(path) for path in outputs],
                "messages": report.get("messages", []) + messages + kept,
            }
    except (SurefootError, OSError) as error:
        return {"input": work.input, "status": "failed", "error": str(error)}
    return {"input": work.input, "status": "done", "armature": run.rig.name} | report


def _jump(run: CommandRun) -> Report:
    if run.options["frame"] is not None:
        run.scene.frame_set(run.options["frame"])
    changes = {name: run.options[name] for name in ("height", "target") if run.options[name] is not None}
    with open_session(*run.place) as session:
        key = requests.jump_key(session, requests.chosen_leap(session, changes))
        return _of_bake(run, run.finish(requests.request_here(session, key)))


def _go_to(run: CommandRun) -> Report:
    options = run.options
    if options["frame"] is not None:
        run.scene.frame_set(options["frame"])
    given = {name: options[name] for name in OF_NEXT_ORDER if options[name] is not None}
    if options["arrive"] is not None:
        given |= {"pinned": True, "frame": options["arrive"]}
    with open_session(*run.place) as session:
        return _of_bake(run, run.finish(give_order(session, order_key(session, OrderKind.GO_TO, **given))))


def _simulate(run: CommandRun) -> Report:
    _import_take(run)
    with open_session(*run.place) as session:
        return _of_bake(run, run.finish(requests.bake_current(session)))


def _scene(run: CommandRun) -> Report:
    parts = participants(run.scene, run.layer)
    messages = run.finish(bake_together(parts, run.scene, run.layer))
    return {"characters": sorted(part.rig.name for part in parts), "messages": messages}


def _retarget(run: CommandRun) -> Report:
    path = Path(run.work.input)
    with imported(path, run.scene, run.layer) as arrival:
        source = _armature(arrival.objects, None, None)
        settings = replace(
            Retargeting(),
            root_motion=RootMotion[run.options["travel"].upper()],
            source_rate=arrival.frame_rate,
        )
        result = retarget(run.rig, source, run.scene, run.layer, settings=settings)
        store_of(run.rig).retargeting.maps.clear()
        if others := len([action for action in fitting_actions(source) if action in arrival.actions][1:]):
            result.messages.append(
                f"The file has {others} more clips: Retarget Folder in Blender takes them all"
            )
    result.action.name = path.stem
    return result._asdict() | {"action": result.action.name, "frames": frame_span(result.action)}


def _check(run: CommandRun) -> Report:
    _import_take(run)
    found = find_problems(*run.place)
    report: Report = {"messages": [problem.text for problem in found]}
    return report | {"status": "failed", "error": found[0].text} if found and found[0].fatal else report


COMMANDS: dict[str, Callable[[CommandRun], Report]] = {
    "jump": _jump,
    "go-to": _go_to,
    "simulate": _simulate,
    "scene": _scene,
    "retarget": _retarget,
    "export": lambda run: {},
    "check": _check,
}


def _of_bake(run: CommandRun, report: Any) -> Report:
    bake = require_record(run.rig).bake
    assert bake
    return {
        "action": bake.name,
        "frames": frame_span(bake),
        "slide": report.slide and report.slide[0],
        "weight": dict(zip(Weight._fields, report.weight, strict=True)),
        "messages": report.messages,
    }


def _import_take(run: CommandRun) -> None:
    if run.options["take"]:
        with open_session(*run.place) as session:
            import_take(session, Path(run.options["take"]))


def _import_controller(path: str) -> None:
    operators: Any = bpy.ops
    try:
        operators.surefoot.import_controller(filepath=path)
    except RuntimeError as error:  # That is how an operator reports to a script.
        raise SurefootError(str(error).strip().removeprefix("Error: ")) from error


def _armature(objects: list[Object], name: str | None, active: Object | None) -> Object:
    rigs = [found for found in objects if found.type == "ARMATURE"]
    chosen = (
        [rig for rig in rigs if rig.name == name] if name else [rig for rig in rigs if rig == active] or rigs
    )
    if len(chosen) == 1:
        return chosen[0]
    if not rigs:
        raise SurefootError("The file has no armature")
    raise SurefootError(f"Choose an armature with --armature: {', '.join(rig.name for rig in rigs)}")


def _write(run: CommandRun, output: Path) -> tuple[list[Path], list[str]]:
    output.parent.mkdir(parents=True, exist_ok=True)
    if output.suffix.lower() != ".blend":
        travel = "IN_PLACE" if run.options.get("in_place") else "ROOT_BONE"
        exported = export_game(*run.place, output, travel, run.options.get("tolerance") or 0.0)
        return exported.files, exported.messages
    save_blend(output)
    return [output], []
