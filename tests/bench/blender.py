# Blender's side of the solver rows: blender -b --python blender.py -- CASE.json RESULT.json
# Only the operator is timed. The result holds its milliseconds in each round, and each vertex's strongest bone.
import json
import sys
import time

import bpy

case_path, result_path = sys.argv[sys.argv.index("--") + 1 :]
with open(case_path) as file:
    case = json.load(file)


def add_object(name, data):
    made = bpy.data.objects.new(name, data)
    bpy.context.collection.objects.link(made)
    made.select_set(True)
    bpy.context.view_layer.objects.active = made
    return made


def add_mesh(name, mesh):
    data = bpy.data.meshes.new(name)
    data.from_pydata(mesh["positions"], [], mesh["triangles"])
    return add_object(name, data)


def prepare_bind():
    mesh = add_mesh("body", case["body"])
    armature = add_object("armature", bpy.data.armatures.new("armature"))
    bpy.ops.object.mode_set(mode="EDIT")
    for number, (head, tail) in enumerate(case["bones"]):
        bone = armature.data.edit_bones.new(str(number))
        bone.head, bone.tail = head, tail
    bpy.ops.object.mode_set(mode="OBJECT")
    return mesh, lambda: bpy.ops.object.parent_set(type="ARMATURE_AUTO")


def prepare_transfer():
    mesh = add_mesh("sleeve", case["sleeve"])
    source = add_mesh("body", case["body"])
    groups = [source.vertex_groups.new(name=str(number)) for number in range(len(case["bones"]))]
    for vertex, influences in enumerate(case["body"]["weights"]):
        for bone, weight in influences:
            groups[bone].add([vertex], weight, "REPLACE")
    return mesh, lambda: bpy.ops.object.data_transfer(
        data_type="VGROUP_WEIGHTS",
        vert_mapping="POLYINTERP_NEAREST",
        layers_select_src="ALL",
        layers_select_dst="NAME",
    )


def strongest_bone(mesh, vertex):
    strongest = max(vertex.groups, key=lambda entry: entry.weight)
    return int(mesh.vertex_groups[strongest.group].name)


times = []
for _ in range(case["rounds"]):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    solved, solve = {"bind": prepare_bind, "transfer": prepare_transfer}[case["solver"]]()
    start = time.perf_counter()
    solve()
    times.append(1000 * (time.perf_counter() - start))

with open(result_path, "w") as file:
    json.dump({"times": times, "strongest": [strongest_bone(solved, v) for v in solved.data.vertices]}, file)
