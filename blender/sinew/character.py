"""Which objects make up a character."""

from __future__ import annotations

from dataclasses import dataclass

import bpy

from .refusal import Refusal


@dataclass
class Character:
    armatures: list[bpy.types.Object]
    # The meshes that the armatures deform.
    skins: list[bpy.types.Object]
    # The other meshes that hang from them.
    props: list[bpy.types.Object]


def armature_of(obj: bpy.types.Object) -> bpy.types.Object | None:
    """The armature that deforms a mesh through its vertex groups."""
    for modifier in obj.modifiers:
        if isinstance(modifier, bpy.types.ArmatureModifier) and modifier.object:
            return modifier.object
    return obj.parent if obj.parent_type == "ARMATURE" else None


def all_skins(context: bpy.types.Context) -> list[bpy.types.Object]:
    return [obj for obj in context.scene.objects if obj.type == "MESH" and armature_of(obj)]


def selected_armatures(context: bpy.types.Context) -> list[bpy.types.Object]:
    """Those that are selected, or that deform or carry something selected."""
    # A script may have added or moved objects since Blender last drew.
    context.view_layer.update()
    objects = context.view_layer.objects
    found = [_owner_of(obj) for obj in objects if obj.select_get() or (obj == objects.active and obj.mode != "OBJECT")]
    return sorted({armature for armature in found if armature}, key=lambda armature: armature.name)


def selected_character(context: bpy.types.Context) -> Character:
    armatures = selected_armatures(context)
    if not armatures:
        raise Refusal("Select an armature, or a mesh that one deforms.")
    owned = [obj for obj in context.scene.objects if obj.type == "MESH" and _owner_of(obj) in armatures]
    shapes = {bone.custom_shape for armature in armatures for bone in armature.pose.bones}
    meshes = [obj for obj in owned if obj not in shapes]
    if not meshes:
        raise Refusal(f'"{armatures[0].name}" has no mesh. Give one an Armature modifier that names it.')
    skins = [obj for obj in meshes if armature_of(obj)]
    return Character(armatures, skins, [obj for obj in meshes if not armature_of(obj)])


def _owner_of(obj: bpy.types.Object | None) -> bpy.types.Object | None:
    while obj and obj.type != "ARMATURE":
        obj = armature_of(obj) or obj.parent
    return obj
