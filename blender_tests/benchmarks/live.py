"""One frame of live play, against Blender playing an action on the same rig, without its mesh."""

import bpy

from surefoot.scene.actions.slots import assign
from surefoot.scene.bake.live import Live

from ..support import shots
from .timing import Result, interleaved, timed

FRAMES = 240


def run():
    for name, clip in (("quaternius", "Walk_Loop"), ("sinbad", "RunBase")):
        yield against_playback(name, clip)


def against_playback(name, clip):
    rig = shots.ready(name, 60)
    bpy.data.batch_remove([found for found in bpy.data.objects if found != rig])
    scene, layer = bpy.context.scene, bpy.context.view_layer

    def live_frames():
        assign(rig, None)
        live = Live(rig, scene, layer)
        live.recorder.steer(0, 1, 0.0)

        def frames():
            for _ in range(FRAMES):
                live.advance(1 / 60 + 1e-9)
                layer.update()

        frames()
        seconds = timed(frames)
        live.close()
        return seconds / FRAMES

    def playback():
        assign(rig, next(action for action in bpy.data.actions if action.name.startswith(clip)))
        scene.frame_set(1)
        return timed(lambda: [scene.frame_set(frame % 30 + 2) for frame in range(FRAMES)]) / FRAMES

    return Result(
        f"A live frame on {name}, against frame_set", *interleaved(live_frames, playback, repeats=3), goal=3.0
    )
