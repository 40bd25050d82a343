"""Runs a command on each file. Several files get a process each, so that one crash spoils no other."""

import argparse
import json
import os
import subprocess
import tempfile
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import asdict
from pathlib import Path

from .console import Console
from .runtime import blender_module, own_command
from .work import Report, Work, planned


def run_batch(options: argparse.Namespace, console: Console, in_blender: bool) -> bool:
    """Returns whether every file succeeded."""
    if options.work:
        _end_with_batch()
        report = _here(Work(**json.loads(options.work.read_text(encoding="utf-8"))), console, in_blender)
        console.result(json.dumps(report))
        return True
    works, reports = planned(options), {}
    for work, report in _reports(works, options, console, in_blender):
        reports[work.input] = report
        console.progress(f"[{len(reports)}/{len(works)}] {Path(work.input).name}: {report['status']}")
        if not options.json:
            _print(report, console)
    if options.json:
        console.result(
            json.dumps(
                {"command": options.command, "files": [reports[work.input] for work in works]}, indent=2
            )
        )
    return all(report["status"] != "failed" for report in reports.values())


def _reports(
    works: list[Work], options: argparse.Namespace, console: Console, in_blender: bool
) -> Iterator[tuple[Work, Report]]:
    waiting = []
    for work in works:
        if not getattr(options, "force", False) and (report := work.finished()):
            yield work, report | {"status": "skipped"}
        else:
            waiting.append(work)
    if len(waiting) == 1:
        yield waiting[0], _here(waiting[0], console, in_blender)
        return
    with ThreadPoolExecutor(options.jobs if options.jobs > 0 else os.cpu_count()) as pool:
        started = {pool.submit(_elsewhere, work, own_command(in_blender)): work for work in waiting}
        try:
            for done in as_completed(started):
                yield started[done], done.result()
        finally:
            pool.shutdown(cancel_futures=True)


def _here(work: Work, console: Console, in_blender: bool) -> Report:
    with blender_module(in_blender):
        from .commands import carry_out

        report = carry_out(work, console.progress)
    if report["status"] == "done":
        work.note_finished(report)
    return report


def _elsewhere(work: Work, command: list[str]) -> Report:
    with tempfile.TemporaryDirectory() as folder:
        order = Path(folder) / "work.json"
        order.write_text(json.dumps(asdict(work)), encoding="utf-8")
        required = ["--onto", work.options["onto"]] if "onto" in work.options else []
        lifeline, held = os.pipe()
        with os.fdopen(lifeline, "rb") as stdin, os.fdopen(held, "wb"):
            ran = subprocess.run(
                [*command, work.command, *required, "--work", str(order)],
                stdin=stdin,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                check=False,
            )
    if line := next((line for line in ran.stdout.splitlines() if line.startswith('{"input"')), None):
        return dict(json.loads(line))
    cause = (ran.stderr.strip().splitlines() or [f"exit status {ran.returncode}"])[-1]
    return {"input": work.input, "status": "failed", "error": f"Blender stopped: {cause}"}


def _end_with_batch() -> None:
    """A worker's input is a pipe that only its batch holds open, so it closes however the batch ends."""

    def wait() -> None:
        os.read(0, 1)
        os._exit(1)

    # On Windows a pending read of the standard input blocks the loading of libraries.
    if os.name == "posix":
        threading.Thread(target=wait, daemon=True).start()


def _print(report: Report, console: Console) -> None:
    name = Path(report["input"]).name
    if report["status"] == "failed":
        console.progress(f"surefoot: {name}: {report['error']}")
    for message in report.get("messages", ()):
        console.result(f"{name}: {message}")
    for output in report.get("outputs", ()) if report["status"] == "done" else ():
        console.result(f"Wrote {output}")
