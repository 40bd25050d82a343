"""Writes the current scene with Blender's own exporters, and puts the files in place only when whole."""

import io
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Any

import bpy

from ...engine.errors import SurefootError

SUFFIXES = (".glb", ".gltf", ".fbx")


def check_target(path: Path) -> None:
    if path.suffix.lower() not in SUFFIXES:
        raise SurefootError(f'Cannot export "{path.name}": end its name in {", ".join(SUFFIXES)}')


@contextmanager
def draft_folder(path: Path) -> Iterator[Path]:
    """An empty folder beside `path`, so that its files can be renamed into place."""
    try:
        if not path.parent.is_dir():
            raise SurefootError(f'There is no folder "{path.parent}": make it, or choose another')
        # Not one of tempfile's: on Windows its files would keep their owner-only rights when moved out.
        folder = path.parent / f".surefoot-{uuid.uuid4().hex}"
        folder.mkdir()
        try:
            yield folder
        finally:
            shutil.rmtree(folder)
    except OSError as error:
        raise SurefootError(f'Cannot write "{path}": {error.strerror}; choose another place') from error


def publish(draft: Path, path: Path) -> list[Path]:
    """Moves the folder's files beside `path`. That one comes last: once it is there, all are."""
    files = sorted(
        (file for file in draft.rglob("*") if file.is_file()), key=lambda f: f == draft / path.name
    )
    targets = [path.parent / file.relative_to(draft) for file in files]
    if blocked := next((target for target in targets if target.is_dir()), None):
        raise SurefootError(f'"{blocked}" is a folder: choose another name')
    for file, target in zip(files, targets, strict=True):
        target.parent.mkdir(exist_ok=True)
        file.replace(target)
    return targets[::-1]


def write_scene(path: Path) -> None:
    plain = path.with_suffix(path.suffix.lower())
    try:
        with redirect_stdout(io.StringIO()):
            outcome = _fbx(plain) if plain.suffix == ".fbx" else _gltf(plain)
    except AttributeError as error:
        raise SurefootError(
            f'Cannot export "{path.name}": enable its exporter in Preferences > Add-ons ({error})'
        ) from error
    except RuntimeError as error:
        raise SurefootError(f'Blender\'s exporter failed on "{path.name}": {str(error).strip()}') from error
    if "FINISHED" not in outcome:
        raise SurefootError(f'Blender\'s exporter gave up on "{path.name}": see the console')
    plain.replace(path)


def _gltf(path: Path) -> Any:
    export: Any = bpy.ops.export_scene.gltf
    # Since Blender 4.4 tracks no longer name the animations unless asked to.
    merging = {"export_merge_animation": "NLA_TRACK"} if bpy.app.version >= (4, 4, 0) else {}
    return export(
        filepath=str(path),
        export_format="GLB" if path.suffix == ".glb" else "GLTF_SEPARATE",
        export_texture_dir=f"{path.stem}_textures",
        use_active_scene=True,
        export_animation_mode="ACTIONS",
        export_anim_single_armature=False,
        export_force_sampling=False,
        **merging,
    )


def _fbx(path: Path) -> Any:
    return bpy.ops.export_scene.fbx(
        filepath=str(path),
        apply_scale_options="FBX_SCALE_ALL",
        add_leaf_bones=False,
        bake_anim_use_nla_strips=True,
        bake_anim_use_all_actions=False,
        bake_anim_simplify_factor=0.001,  # Drops only keys that repeat a value.
        path_mode="COPY",
        embed_textures=True,
    )
