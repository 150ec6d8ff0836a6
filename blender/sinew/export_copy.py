"""A script for the second Blender that send.py starts. The file that it has open is a copy, and is thrown away."""

from __future__ import annotations

import json
import sys
from typing import cast

import bpy


def reveal(obj: bpy.types.Object, scene: bpy.types.Scene) -> None:
    """An armature is often hidden, or in a collection that is switched off, and could then not be selected."""
    if obj not in scene.collection.objects.values():
        scene.collection.objects.link(obj)
    obj.hide_viewport = False
    obj.hide_select = False
    bpy.context.view_layer.update()
    obj.hide_set(False)
    obj.select_set(True)


def match_deformation(obj: bpy.types.Object, armature: bpy.types.Object) -> None:
    """The exporter takes a skin only from the last modifier, and counts bones that Blender does not deform with."""
    if obj.parent_type == "ARMATURE":
        obj.parent_type = "OBJECT"
    cast(bpy.types.ArmatureModifier, obj.modifiers.new("Armature", "ARMATURE")).object = armature
    idle = {bone.name for bone in armature.data.bones if not bone.use_deform}
    for name in idle.intersection(obj.vertex_groups.keys()):
        obj.vertex_groups.remove(obj.vertex_groups[name])


def main() -> None:
    with open(sys.argv[-1], encoding="utf-8") as file:
        request = json.load(file)
    scene = bpy.data.scenes[request["scene"]]
    if bpy.context.window:
        bpy.context.window.scene = scene
    active = bpy.context.view_layer.objects.active
    if active and active.mode != "OBJECT":
        # Leaving the mode fails while the object is hidden.
        reveal(active, scene)
        bpy.ops.object.mode_set(mode="OBJECT")
    for obj in bpy.context.view_layer.objects:
        obj.select_set(False)
    objects = {obj.name_full: obj for obj in bpy.data.objects}
    for name, armature in request["objects"].items():
        obj = objects[name]
        reveal(obj, scene)
        if obj.type == "ARMATURE":
            obj.data.pose_position = "POSE"
        elif armature and not obj.data.library:
            match_deformation(obj, objects[armature])
    bpy.ops.export_scene.gltf(
        filepath=request["out"],
        export_format="GLB",
        use_selection=True,
        use_active_scene=True,
        export_apply=False,
        export_all_influences=True,
    )


if __name__ == "__main__":
    main()
