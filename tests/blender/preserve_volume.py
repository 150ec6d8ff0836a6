"""Poses glTF files in Blender, with Preserve Volume off and on. Arguments: a JSON list of cases, and a file to write."""
import json
import sys

import bpy
import numpy

# Blender 3.4's importer uses a name that NumPy has since dropped.
numpy.bool = bool
FRAMES_PER_SECOND = 24


def posed_vertices(meshes, preserve_volume):
    """In world space, with Y up as in glTF."""
    for mesh in meshes:
        for modifier in mesh.modifiers:
            modifier.use_deform_preserve_volume = preserve_volume
    graph = bpy.context.evaluated_depsgraph_get()
    posed = [mesh.evaluated_get(graph) for mesh in meshes]
    points = [mesh.matrix_world @ vertex.co for mesh in posed for vertex in mesh.data.vertices]
    return [[point.x, point.z, -point.y] for point in points]


def run(case):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    scene.render.fps = FRAMES_PER_SECOND
    # This choice keeps each joint's own axes.
    bpy.ops.import_scene.gltf(filepath=case["path"], bone_heuristic="BLENDER")
    for one in scene.objects:
        for track in one.animation_data.nla_tracks if one.animation_data else []:
            if track.name == case["clip"]:
                one.animation_data.action = track.strips[0].action
    frame, fraction = divmod(case["time"] * FRAMES_PER_SECOND, 1)
    scene.frame_set(int(frame), subframe=fraction)
    meshes = [one for one in scene.objects if any(modifier.type == "ARMATURE" for modifier in one.modifiers)]
    return {"linear": posed_vertices(meshes, False), "dq": posed_vertices(meshes, True)}


cases_path, out_path = sys.argv[sys.argv.index("--") + 1 :]
with open(cases_path) as cases, open(out_path, "w") as out:
    json.dump({"version": bpy.app.version[:], "results": [run(case) for case in json.load(cases)]}, out)
