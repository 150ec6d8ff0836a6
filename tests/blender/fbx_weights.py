"""Imports FBX files, and writes each mesh's vertex groups and its deformed vertices as JSON.

Arguments: a JSON list of {path, seconds}, and the file to write.
"""

import json
import sys
from pathlib import Path

import bpy
import numpy

# Blender 3.4's importer uses two names that NumPy has since dropped.
vars(numpy).setdefault("bool", bool)
vars(numpy).setdefault("float", float)


def weights_of(mesh):
    names = [group.name for group in mesh.vertex_groups]
    return [{names[one.group]: one.weight for one in vertex.groups} for vertex in mesh.data.vertices]


def deformed(mesh):
    posed = mesh.evaluated_get(bpy.context.evaluated_depsgraph_get())
    return [part for vertex in posed.data.vertices for part in posed.matrix_world @ vertex.co]


def read(path, seconds):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.fbx(filepath=path, anim_offset=0, use_image_search=False)
    scene = bpy.context.scene
    frame = seconds * scene.render.fps / scene.render.fps_base
    scene.frame_set(int(frame), subframe=frame % 1)
    meshes = [one for one in scene.objects if one.type == "MESH"]
    return {mesh.name: {"weights": weights_of(mesh), "positions": deformed(mesh)} for mesh in meshes}


cases, out = sys.argv[sys.argv.index("--") + 1 :]
results = [read(case["path"], case["seconds"]) for case in json.loads(Path(cases).read_text())]
Path(out).write_text(json.dumps(results))
