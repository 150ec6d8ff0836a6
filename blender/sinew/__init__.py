"""Sends a character to Sinew, and reads the repaired weights back. Sinew's docs/blender.md is the manual."""

# Blender evaluates the annotations that declare properties, so this file must not postpone them.
import os
from typing import Any

import bpy
from bpy.props import BoolProperty, IntProperty, StringProperty
from bpy_extras.io_utils import ImportHelper

from . import link
from .character import selected_character
from .read import read_weights
from .refusal import Refusal
from .send import export_character, send_notes
from .weights_file import load_weights_file

bl_info = {
    "name": "Sinew",
    "description": "Send a character to Sinew, and read its repaired weights back",
    "version": (1, 0, 0),
    "blender": (3, 4, 0),
    "location": "3D Viewport > Sidebar > Sinew, and File > Import and Export",
    "category": "Rigging",
}


class SinewPreferences(bpy.types.AddonPreferences):
    bl_idname = __name__

    command: StringProperty(  # pyright: ignore[reportInvalidTypeForm]
        name="Command", description="What starts Sinew: its name, its full path, or a command line", default="sinew"
    )
    port: IntProperty(  # pyright: ignore[reportInvalidTypeForm]
        name="Port", description="Sinew keeps its autosaves for each port", default=7463, min=1, max=65535
    )
    opens_browser: BoolProperty(  # pyright: ignore[reportInvalidTypeForm]
        name="Open a browser when Sinew starts", default=True
    )

    def draw(self, context: bpy.types.Context) -> None:
        for name in ("command", "port", "opens_browser"):
            self.layout.prop(self, name)


class SINEW_OT_send(bpy.types.Operator):
    """Show the selected character in Sinew, or bring it up to date there"""

    bl_idname = "sinew.send"
    bl_label = "Send to Sinew"

    def execute(self, context: bpy.types.Context) -> set[str]:
        settings: Any = context.preferences.addons[__name__].preferences
        try:
            character = selected_character(context)
            path = export_character(context, character)
            address = link.serve(path, settings.command, settings.port, settings.opens_browser)
        except (Refusal, OSError) as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        notes = send_notes(character)
        self.report({"WARNING" if notes else "INFO"}, " ".join([f"Sent to Sinew at {address}", *notes]))
        return {"FINISHED"}


class SINEW_OT_read_weights(bpy.types.Operator, ImportHelper):
    """Put the weights of a Sinew weights file into the vertex groups of the character"""

    bl_idname = "sinew.read_weights"
    bl_label = "Read Weights"
    bl_options = {"UNDO"}

    filename_ext = ".json"
    filter_glob: StringProperty(default="*.json", options={"HIDDEN"})  # pyright: ignore[reportInvalidTypeForm]

    def execute(self, context: bpy.types.Context) -> set[str]:
        try:
            summary, warnings = read_weights(context, load_weights_file(self.filepath))
        except Refusal as error:
            self.report({"ERROR"}, f"Cannot use {os.path.basename(self.filepath)}: {error}")
            return {"CANCELLED"}
        self.report({"INFO"}, summary)
        for warning in warnings:
            self.report({"WARNING"}, warning)
        return {"FINISHED"}


class SINEW_PT_panel(bpy.types.Panel):
    bl_label = "Sinew"
    bl_category = "Sinew"
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.operator(SINEW_OT_send.bl_idname, icon="EXPORT")
        self.layout.operator(SINEW_OT_read_weights.bl_idname, icon="IMPORT")
        if link.address:
            button: Any = self.layout.operator("wm.url_open", text="Open the Page", icon="URL")
            button.url = link.address


def draw_export_item(menu: bpy.types.Menu, context: bpy.types.Context) -> None:
    menu.layout.operator(SINEW_OT_send.bl_idname)


def draw_import_item(menu: bpy.types.Menu, context: bpy.types.Context) -> None:
    menu.layout.operator(SINEW_OT_read_weights.bl_idname, text="Sinew Weights (.weights.json)")


CLASSES = (SinewPreferences, SINEW_OT_send, SINEW_OT_read_weights, SINEW_PT_panel)


def register() -> None:
    for one in CLASSES:
        bpy.utils.register_class(one)
    bpy.types.TOPBAR_MT_file_export.append(draw_export_item)
    bpy.types.TOPBAR_MT_file_import.append(draw_import_item)


def unregister() -> None:
    link.stop()
    bpy.types.TOPBAR_MT_file_import.remove(draw_import_item)
    bpy.types.TOPBAR_MT_file_export.remove(draw_export_item)
    for one in reversed(CLASSES):
        bpy.utils.unregister_class(one)
