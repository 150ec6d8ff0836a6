"""Exports a character as a GLB.

Blender's exporter changes the mode, the frame and any pose that has no keys. So it is run by a second Blender, on a
copy of the file, and the artist's scene is never touched.
"""

from __future__ import annotations

import hashlib
import json
import os
import re
import subprocess
import tempfile

import bpy

from .character import Character, armature_of
from .refusal import Refusal
from .words import quoted

EXPORT_SCRIPT = os.path.join(os.path.dirname(__file__), "export_copy.py")


def export_character(context: bpy.types.Context, character: Character) -> str:
    """Returns the GLB's path, which is the same each time, since Sinew knows the work on a file by its path."""
    name = character.armatures[0].name
    key = hashlib.sha256(os.fsencode(f"{bpy.data.filepath}\n{name}")).hexdigest()[:12]
    folder = bpy.utils.user_resource("DATAFILES", path=os.path.join("sinew", key), create=True)
    if not folder:
        raise Refusal("Blender cannot write to its own folder of user data, where the character goes.")
    stem = os.path.splitext(os.path.basename(bpy.data.filepath))[0] or bpy.path.clean_name(name)
    # On Windows `sinew` is a batch file, whose shell would act on these.
    path = os.path.join(os.path.abspath(folder), re.sub(r"[&^%!()]", "_", stem) + ".glb")

    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        copy, request, exported = (os.path.join(scratch, one) for one in ("copy.blend", "request.json", "out.glb"))
        # Each with the armature that deforms it, if any.
        objects = {
            obj.name_full: (armature := armature_of(obj)) and armature.name_full
            for obj in [*character.armatures, *character.skins, *character.props]
        }
        with open(request, "w", encoding="utf-8") as file:
            json.dump({"scene": context.scene.name, "objects": objects, "out": exported}, file)
        try:
            bpy.ops.wm.save_as_mainfile(filepath=copy, copy=True, compress=False, check_existing=False)
        except RuntimeError as error:
            raise Refusal(f"Blender could not save a copy to export from. {error}") from error
        # Drivers run in the copy only if the artist lets them run here.
        trusts = context.preferences.filepaths.use_scripts_auto_execute and not bpy.app.autoexec_fail
        options = ["--background", "--factory-startup", "--enable-autoexec" if trusts else "--disable-autoexec"]
        script = ["--python-exit-code", "1", "--python", EXPORT_SCRIPT, "--", request]
        done = subprocess.run([bpy.app.binary_path, *options, copy, *script], capture_output=True, check=False)
        if done.returncode != 0 or not os.path.exists(exported):
            lines = done.stderr.decode(errors="replace").splitlines()
            cause = next((line for line in reversed(lines) if "Error" in line), "It gave no reason.")
            raise Refusal(f"Blender's glTF exporter failed. {cause}")
        # Sinew never sees half a file.
        os.replace(exported, path)
    return path


def send_notes(character: Character) -> list[str]:
    """How the character in Sinew differs from the one on the screen."""
    modified = [
        obj.name
        for obj in character.skins
        if any(modifier.type != "ARMATURE" and modifier.show_viewport for modifier in obj.modifiers)
    ]
    return (
        [f"Sent without modifiers, since weights belong to the mesh beneath: {quoted(modified)}."] if modified else []
    )
