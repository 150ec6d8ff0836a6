"""A character for the add-on's tests, and ways to look at it."""

import math

import bpy
from mathutils import Euler
from mathutils.kdtree import KDTree

SIDES, RINGS = 12, 9
LAST_FRAME = 10
BONES = {
    "root": (None, (0, 0, 0)),
    "spine": ("root", (0, 0, 0.7)),
    "head": ("spine", (0, 0, 1.4)),
    "arm.L": ("spine", (0.3, 0, 1.1)),
    "arm.R": ("spine", (-0.3, 0, 1.1)),
    "tail": ("root", (0, 0.3, 0.2)),
    "control": ("root", (0, -1, 0)),
}


def activate(obj):
    bpy.context.view_layer.update()
    for other in bpy.context.view_layer.objects:
        other.select_set(other == obj)
    bpy.context.view_layer.objects.active = obj


def build(is_half=False):
    """Returns the body and its armature, posed by keys. The body is two tubes of quads that meet like closed lips."""
    if bpy.context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    bpy.data.batch_remove([*bpy.data.objects, *bpy.data.meshes, *bpy.data.armatures, *bpy.data.actions])
    rig = _armature()
    body = _body(is_half)
    body.parent = rig
    body.modifiers.new("Armature", "ARMATURE").object = rig
    activate(body)
    bpy.context.scene.frame_end = LAST_FRAME
    bpy.context.scene.frame_set(LAST_FRAME)
    return body, rig


def _linked(name, data):
    obj = bpy.data.objects.new(name, data)
    bpy.context.scene.collection.objects.link(obj)
    return obj


def _armature():
    rig = _linked("Rig", bpy.data.armatures.new("Rig"))
    activate(rig)
    bpy.ops.object.mode_set(mode="EDIT")
    for name, (parent, head) in BONES.items():
        bone = rig.data.edit_bones.new(name)
        bone.head, bone.tail = head, (head[0], head[1], head[2] + 0.3)
        bone.parent = parent and rig.data.edit_bones[parent]
        bone.use_deform = name != "control"
    bpy.ops.object.mode_set(mode="OBJECT")
    for i, bone in enumerate(rig.pose.bones):
        bone.keyframe_insert("rotation_quaternion", frame=1)
        bone.rotation_quaternion = Euler((0.7 * math.sin(i + 1), 0.2 * i, 0.6 * math.cos(2 * i))).to_quaternion()
        bone.keyframe_insert("rotation_quaternion", frame=LAST_FRAME)
    return rig


def _body(is_half):
    columns = SIDES // 2 + 1 if is_half else SIDES
    points, quads, uvs = [], [], []
    for ring in range(2 * RINGS):
        tube, step = divmod(ring, RINGS)
        height = tube + step / (RINGS - 1)
        for side in range(columns):
            angle = 2 * math.pi * side / SIDES
            points.append((0.3 * math.sin(angle), -0.3 * math.cos(angle), height))
            if step > 0 and not (is_half and side == columns - 1):
                here, beside = ring * columns + side, ring * columns + (side + 1) % columns
                quads.append((here - columns, beside - columns, beside, here))
                # Three islands round each tube, so three seams.
                shift = side // 4 + 4 * tube
                uvs += [(shift + (side + u) / SIDES, (ring + v) / RINGS) for u, v in ((0, 0), (1, 0), (1, 1), (0, 1))]
    mesh = bpy.data.meshes.new("Body mesh")
    mesh.from_pydata(points, [], quads)
    mesh.uv_layers.new().data.foreach_set("uv", [value for uv in uvs for value in uv])
    for name in ("Skin", "Cloth"):
        mesh.materials.append(bpy.data.materials.new(name))
    for polygon in mesh.polygons:
        polygon.use_smooth = polygon.index % 5 > 0
        polygon.material_index = int(polygon.center.x < 0)
    body = _linked("Body", mesh)
    groups = {name: body.vertex_groups.new(name=name) for name in ("mask", "root", "spine", "head", "control")}
    for vertex, (_, _, height) in enumerate(points):
        is_lower = vertex < RINGS * columns
        groups["root" if is_lower else "head"].add([vertex], 1 - 0.2 * height, "REPLACE")
        groups["spine"].add([vertex], 0.2 * height, "REPLACE")
        groups["mask"].add([vertex], 0.25, "REPLACE")
        groups["control"].add([vertex], 0.5, "REPLACE")
    return body


def deformed(obj):
    """In the world, with Y up."""
    bpy.context.view_layer.update()
    evaluated = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
    points = [evaluated.matrix_world @ vertex.co for vertex in evaluated.data.vertices]
    return [(x, z, -y) for x, y, z in points]


def gap(ours, theirs):
    """The furthest that a point of either is from the other's nearest, as a share of their size."""

    def furthest(points, others):
        tree = KDTree(len(others))
        for i, point in enumerate(others):
            tree.insert(point, i)
        tree.balance()
        return max(tree.find(point)[2] for point in points)

    size = math.hypot(*(max(column) - min(column) for column in zip(*ours, strict=True)))
    return max(furthest(ours, theirs), furthest(theirs, ours)) / size


def weights(obj):
    """By the group's name, and then by vertex."""
    table = {group.name: {} for group in obj.vertex_groups}
    for vertex in obj.data.vertices:
        for one in vertex.groups:
            table[obj.vertex_groups[one.group].name][vertex.index] = one.weight
    return table


def all_but_weights():
    context = bpy.context
    meshes = [
        (
            [tuple(vertex.co) for vertex in mesh.vertices],
            [tuple(polygon.vertices) for polygon in mesh.polygons],
            mesh.shape_keys and [(key.name, key.value) for key in mesh.shape_keys.key_blocks],
        )
        for mesh in bpy.data.meshes
    ]
    objects = [
        (
            (obj.name, obj.mode, obj.select_get(), obj.hide_get(), obj.hide_viewport, obj.matrix_world.copy()),
            [(modifier.name, modifier.show_viewport) for modifier in obj.modifiers],
            obj.pose and [bone.matrix_basis.copy() for bone in obj.pose.bones],
        )
        for obj in bpy.data.objects
    ]
    return meshes, objects, context.view_layer.objects.active.name, context.scene.frame_current, bpy.data.filepath
