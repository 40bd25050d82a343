"""Shows the route, the walkable area and the links.

Drawing only reads the last preview. A timer works on a new one in slices, and only after a change.
"""

import time
from functools import lru_cache
from typing import Any

import bpy
import gpu
import numpy as np
from bpy_extras.view3d_utils import location_3d_to_region_2d
from gpu_extras.batch import batch_for_shader

from ...engine.errors import SurefootError
from ...engine.jobs import Job
from ...engine.navigation.sharing import forget_navigators
from ...scene.data.store import current_record, is_set_up, store_of
from ...scene.handlers import REPLACED, UPDATED, Handlers
from ...scene.navigation.preview import RoutePreview, fill_preview
from ..common import drawing
from ..common.context import active_rig, last_operator
from ..translations import marked, translated
from ..viewport.overlay import BAD, DELAY, overlay, redraw

SLICE_SECONDS, PAUSE_SECONDS = 0.05, 0.01
SLICES = 8
"""Between two redraws, which in a heavy scene take longer than a slice."""
ROUTE, LINK = (1.0, 0.8, 0.15, 1.0), (0.9, 0.45, 1.0, 0.7)
GROUND, BORDER = (0.1, 0.65, 0.95, 0.3), (0.1, 0.65, 0.95, 0.9)
TOGGLES = {
    "surefoot_show_route": (marked("Route"), marked("Show the way to the target, or why there is none")),
    "surefoot_show_ground": (marked("Ground"), marked("Show where the character has room to walk")),
    "surefoot_show_links": (marked("Links"), marked("Show the jumps and drops near the character")),
}


class RouteOverlay:
    def __init__(self) -> None:
        self.shown = RoutePreview()
        self.job: Job[None] | None = None
        self.progress, self.slices = 0.0, 0
        self.stale = True
        self.made_for: tuple[object, ...] = ()
        self._next = self.shown

    def drop(self) -> None:
        """What the job holds of the scene may be gone."""
        if self.job:
            self.job.close()
        self.job, self.stale = None, True

    def begin(self, rig: Any, context: Any) -> None:
        manager, self._next, self.slices = context.window_manager, RoutePreview(), 0
        try:
            session = overlay.previewer.session(rig, context.scene, context.view_layer)
        except SurefootError as error:
            self.shown = RoutePreview(problem=str(error))
        else:
            ground, links = manager.surefoot_show_ground, manager.surefoot_show_links
            self.job = fill_preview(self._next, session, ground, links)

    def work(self, job: Job[None]) -> None:
        """The old preview stays until the new one has something to show, so that nothing flickers."""
        deadline = time.monotonic() + SLICE_SECONDS
        self.job, self.slices = None, self.slices + 1
        for done in job:
            self.progress = done
            if time.monotonic() > deadline:
                self.job = job
                break
        if self.job is None or len(self._next.line):
            self.shown = self._next


routes = RouteOverlay()
_handlers = Handlers()
for name, (label, tip) in TOGGLES.items():
    _handlers.setting(
        name, bpy.props.BoolProperty(name=label, description=tip, default=name.endswith("route"))
    )


def _wanted(context: Any) -> Any:
    """The rig to show routes for."""
    rig, manager = active_rig(context), context.window_manager
    if not rig or overlay.paused or not is_set_up(rig):
        return None
    record = current_record(rig)
    has_goal = store_of(rig).controller.navigation.target or (
        record and any(key.order.kind == "GO_TO" for key in record.take.keys)
    )
    shows = manager.surefoot_show_ground or manager.surefoot_show_links
    shows = shows or (has_goal and manager.surefoot_show_route)
    return rig if shows and context.mode in ("OBJECT", "POSE") else None


def current_preview(context: Any) -> RoutePreview | None:
    """The active character's, if there is one. Asks for a new one if it is out of date."""
    rig, manager = _wanted(context), context.window_manager
    if not rig:
        return None
    made_for = (rig.session_uid, last_operator(context), *(getattr(manager, name) for name in TOGGLES))
    if made_for != routes.made_for:
        routes.drop()
        routes.shown = routes.shown if made_for[:1] == routes.made_for[:1] else RoutePreview()
        routes.made_for = made_for
    if routes.stale or routes.job:
        _handlers.call_later(_advance, PAUSE_SECONDS if routes.job else DELAY)
    return routes.shown


def _advance() -> float | None:
    """Returns when to go on, if that is not left to the next redraw."""
    context: Any = bpy.context
    rig = _wanted(context)
    if not rig or any(window.screen.is_animation_playing for window in context.window_manager.windows):
        return None
    if routes.stale:
        routes.begin(rig, context)
    if routes.job:
        routes.work(routes.job)
    # Changes that the preview itself caused are flushed first, so that they do not ask for another.
    job, routes.job = routes.job, None
    context.view_layer.update()
    routes.job, routes.stale = job, False
    if job and routes.slices % SLICES != 1:
        return PAUSE_SECONDS
    redraw(context)
    return None


def _to_draw(context: Any) -> RoutePreview | None:
    return current_preview(context) if context.space_data.overlay.show_overlays else None


@_handlers.draws("POST_VIEW")
def _draw() -> None:
    context: Any = bpy.context
    if not (preview := _to_draw(context)):
        return
    gpu.state.depth_test_set("LESS_EQUAL")
    if len(preview.ground):
        _draw_ground(preview)
        drawing.draw_lines(preview.borders.reshape(-1, 3), BORDER, 1.5)
    if preview.links:
        ends = [drawing.ring(arc[-1], 0.2 * preview.radius) for arc in preview.links]
        drawing.draw_lines(np.concatenate([*map(drawing.segments, preview.links), *ends]), LINK, 1.5)
    gpu.state.depth_test_set("NONE")
    if len(preview.line) and context.window_manager.surefoot_show_route:
        end = preview.line[-1]
        lines = np.concatenate([drawing.segments(preview.line), drawing.ring(end, preview.radius)])
        drawing.draw_lines(lines, ROUTE, 3.0)
        if preview.problem and preview.goal:
            dashes = np.linspace(end, preview.goal, 24)
            drawing.draw_lines(np.concatenate([dashes, drawing.ring(dashes[-1], preview.radius)]), BAD, 3.0)


def _draw_ground(preview: RoutePreview) -> None:
    shader: Any = gpu.shader.from_builtin("UNIFORM_COLOR")
    gpu.state.blend_set("ALPHA")
    shader.uniform_float("color", GROUND)
    _ground_batch(preview, shader).draw(shader)
    gpu.state.blend_set("NONE")


@lru_cache(maxsize=1)
def _ground_batch(preview: RoutePreview, shader: Any) -> Any:
    corners: Any = preview.ground.reshape(-1, 3).astype(np.float32)
    return batch_for_shader(shader, "TRIS", {"pos": corners})


@_handlers.draws("POST_PIXEL")
def _label() -> None:
    context: Any = bpy.context
    preview = _to_draw(context)
    if not (preview and preview.cause and context.window_manager.surefoot_show_route):
        return
    if pixel := location_3d_to_region_2d(context.region, context.region_data, preview.line[-1].tolist()):
        canvas = drawing.Canvas(pixel.x, pixel.y, context.preferences.system.ui_scale)
        canvas.text(translated("Nearest place that can be reached"), (0.0, 28.0), BAD, 14.0, 600.0)
        canvas.text(preview.cause, (0.0, 46.0), BAD, 14.0, 600.0)


@_handlers.on(*UPDATED)
def _changed(*_: Any) -> None:
    routes.drop()


@_handlers.on(*REPLACED)
def _replaced(*_: Any) -> None:
    routes.drop()
    routes.shown = RoutePreview()


@_handlers.on("load_post")
def _loaded(*_: Any) -> None:
    forget_navigators()


def register() -> None:
    _handlers.register()


def unregister() -> None:
    _handlers.unregister()
    _replaced()
    _ground_batch.cache_clear()
    forget_navigators()
