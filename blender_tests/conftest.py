"""Runs every test in real Blender, with the add-on enabled and an empty scene."""

import bpy  # isort: skip (Blender's other modules exist only once bpy is imported)

import math
import os
import sys
from itertools import groupby

import addon_utils
import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--cases", type=int, help="run at most this many cases of each parametrized test")
    parser.addoption("--tests", type=int, help="run at most this many tests of each file")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    """A second Blender needs to see every feature, but not every rig again."""
    for option, key in (
        ("cases", lambda item: (item.path, item.originalname)),
        ("tests", lambda item: item.path),
    ):
        if most := config.getoption(option):
            groups = [list(group) for _, group in groupby(items, key)]
            items[:] = [item for group in groups for item in group[:: math.ceil(len(group) / most)]]


def _raise(error):
    raise error


@pytest.fixture(scope="session", autouse=True)
def addon():
    addon_utils.enable("surefoot", default_set=True, handle_error=_raise)
    yield
    # Blender 4.5 hangs at exit while an add-on is registered.
    bpy.ops.wm.read_homefile(use_empty=True)
    addon_utils.disable("surefoot", default_set=True, handle_error=_raise)


@pytest.fixture
def scene():
    bpy.ops.wm.read_homefile(use_empty=True)
    return bpy.context.scene


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_cmdline_main(config):
    """After a long run the bpy module can hang or crash in its own clean-up, so leave without that."""
    status = yield
    if not bpy.app.binary_path:
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(int(status))
    return status
