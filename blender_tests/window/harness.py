"""Plays a scenario in a real Blender window, on a screen of its own.

python -m blender_tests.window.harness SCENARIO.py FOLDER
"""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

from ..support import corpus, executable

DRIVER = Path(__file__).with_name("driver.py")


def play(scenario, folder, size=(1280, 800), seconds=150):
    """Fails if the file's `scenario(user)` does not end, or if Blender prints a traceback.

    Screenshots go into `folder`.
    """
    if not shutil.which("xvfb-run"):
        corpus.missing("install xvfb to run the window tests")
    width, height = map(str, size)
    # Blender's own screenshots are black here, so the screen keeps its pixels in a file in `folder`.
    screen = f"-screen 0 {width}x{height}x24 -nocursor -fbdir ."
    command = ["xvfb-run", "-a", "-s", screen, executable.path()]
    command += ["--factory-startup", "--enable-event-simulate", "-noaudio", "-p", "0", "0", width, height]
    command += ["--python-exit-code", "1", "--python", DRIVER, "--", Path(scenario).resolve(), folder]
    status, output = _run(command, folder, seconds)
    assert "Traceback (most recent call last)" not in output, output
    assert status == 0 and "The scenario has ended" in output, output
    return output


def _run(command, folder, seconds):
    environment = executable.environment(folder)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, cwd=folder, env=environment, start_new_session=True, **pipes) as process:
        try:
            output = process.communicate(timeout=seconds)[0]
        except subprocess.TimeoutExpired:
            # The whole group, or Blender and its screen would outlive xvfb-run.
            os.killpg(process.pid, signal.SIGKILL)
            output = f"{process.communicate()[0]}\nNot done in {seconds} s"
    return process.returncode, output


if __name__ == "__main__":
    print(play(sys.argv[1], Path(sys.argv[2]).resolve(), seconds=900))
