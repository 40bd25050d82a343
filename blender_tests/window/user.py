"""What a scenario can do in the window. Whatever takes time is a generator: `yield from user.click(…)`."""

import time

import bpy
import numpy as np

import surefoot
from surefoot.scene.render.contact_sheet import write_pixels
from surefoot.ui import registered_classes
from surefoot.ui.common import fields

ROW = 18
"""Pixels: a little less than the height of a button."""


class User:
    def __init__(self, folder):
        self.folder = folder
        self.mouse = (0, 0)

    @property
    def window(self):
        return bpy.context.window_manager.windows[0]

    @property
    def area(self):
        return next(area for area in self.window.screen.areas if area.type == "VIEW_3D")

    def region(self, kind="WINDOW"):
        """Of the viewport: "UI" is the sidebar, and "HUD" is Adjust Last Operation."""
        return next(region for region in self.area.regions if region.type == kind)

    def in_viewport(self):
        """A context for calling operators."""
        return bpy.context.temp_override(window=self.window, area=self.area, region=self.region())

    def draw_finely(self, finely=True):
        """With no graphics card, a plain viewport is drawn in a quarter of the time."""
        space = self.area.spaces.active
        bpy.context.preferences.system.viewport_aa = "FXAA" if finely else "OFF"
        space.shading.light, space.shading.show_object_outline = "STUDIO" if finely else "FLAT", finely
        space.overlay.show_floor = space.overlay.show_axis_x = space.overlay.show_axis_y = finely

    def wait(self, seconds=0.0):
        """And until the events so far have been handled and drawn."""
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            yield
        yield
        yield

    def until(self, condition, what, seconds=10.0):
        end = time.monotonic() + seconds
        while not condition():
            if time.monotonic() > end:
                yield from self.screenshot("failure")
                raise AssertionError(f"Waited in vain for {what}")
            yield

    def move(self, x, y):
        """In pixels from the window's bottom left."""
        self.mouse = (round(x), round(y))
        yield from self._send("MOUSEMOVE", "NOTHING")

    def move_into(self, kind="WINDOW"):
        region = self.region(kind)
        yield from self.move(region.x + region.width / 2, region.y + region.height / 2)

    def press(self, key, **modifiers):
        yield from self._send(key, "PRESS", **modifiers)

    def release(self, key, **modifiers):
        yield from self._send(key, "RELEASE", **modifiers)

    def tap(self, key, **modifiers):
        self._queue(key, "PRESS", **modifiers)
        yield from self.release(key, **modifiers)

    def type(self, text):
        """Into the field that is being edited, and Enter."""
        for letter in text:
            self._queue("A", "PRESS", unicode=letter)
        yield from self.wait()
        yield from self.tap("RET")
        yield from self.wait()

    def click(self, *position):
        if position:
            yield from self.move(*position)
        yield from self.tap("LEFTMOUSE")
        yield from self.wait()

    def drag(self, start, end):
        yield from self.move(*start)
        yield from self.wait()
        yield from self.press("LEFTMOUSE")
        yield from self.move((start[0] + end[0]) / 2, (start[1] + end[1]) / 2)
        yield from self.move(*end)
        yield from self.release("LEFTMOUSE")
        yield from self.wait()

    def leave_popup(self):
        """Off the field under the pointer first: a search field would keep the Esc for itself."""
        yield from self.move(self.mouse[0] - 110, self.mouse[1])
        yield from self.tap("ESC")
        yield from self.wait()

    def point_at(self, copied, kind="UI", across=0.6):
        """Moves down a region to the button for which Ctrl+C gives a text that starts with `copied`.

        Python cannot ask where a button is. An operator's copies its call, and a field its value.
        """
        region, manager = self.region(kind), bpy.context.window_manager
        manager.clipboard = "-"
        for y in range(region.y + region.height - 2 * ROW, region.y, -ROW):
            yield from self.move(region.x + across * region.width, y)
            yield from self.tap("C", ctrl=True)
            if manager.clipboard.startswith(copied):
                return
        yield from self.screenshot("failure")
        raise AssertionError(f"No button in the {kind} region copies {copied}")

    def click_operator(self, idname, across=0.6):
        yield from self.point_at(f"bpy.ops.{idname}(", across=across)
        yield from self.click()

    def paste(self, value):
        """Into the field under the mouse."""
        bpy.context.window_manager.clipboard = str(value)
        yield from self.tap("V", ctrl=True)
        yield from self.wait()

    def open_sidebar(self, unfolded=False, opened=(), tab="Surefoot"):
        """With all panels `unfolded`, or those named `opened`; only the first time, as Blender remembers."""
        if unfolded or opened:
            fields.FOLDS_START_CLOSED = not unfolded
            _open_panels(opened)
        self.area.spaces.active.show_region_ui = True
        yield from self.wait(0.3)
        self.region("UI").active_panel_category = tab
        self.area.tag_redraw()
        yield from self.wait()

    def open_last_operation(self):
        """Unfolds Adjust Last Operation."""
        region = self.region("HUD")
        if region.height < 3 * ROW:
            yield from self.click(region.x + 2 * ROW, region.y + region.height / 2)
            yield from self.wait(0.3)

    def screenshot(self, name, kind=None):
        """Writes NAME.png, of the window or of one region. Returns its pixels, bottom row first."""
        self.area.tag_redraw()
        yield from self.wait()
        pixels = self.pixels(kind)
        write_pixels(pixels, self.folder / f"{name}.png")
        return pixels

    def pixels(self, kind=None):
        """RGBA from 0 to 1, bottom row first. The screen keeps an X window dump of 32 bits a pixel."""
        dump = (self.folder / "Xvfb_screen0").read_bytes()
        width, height = np.frombuffer(dump, ">u4", 2, offset=16).tolist()
        pixels = np.frombuffer(dump[-4 * width * height :], np.uint8).reshape(height, width, 4)[::-1]
        if kind:
            region = self.region(kind)
            pixels = pixels[region.y : region.y + region.height, region.x : region.x + region.width]
        return np.dstack([pixels[..., 2::-1] / np.float32(255), np.ones(pixels.shape[:2], np.float32)])

    def _send(self, kind, value, **modifiers):
        self._queue(kind, value, **modifiers)
        yield

    def _queue(self, kind, value, **modifiers):
        self.window.event_simulate(kind, value, x=self.mouse[0], y=self.mouse[1], **modifiers)


def _open_panels(names):
    panels = [made for made in registered_classes(bpy.types.Panel) if made.__name__ in names or not names]
    surefoot.unregister()
    for panel in panels:
        panel.bl_options = getattr(panel, "bl_options", set()) - {"DEFAULT_CLOSED"}
    surefoot.register()
