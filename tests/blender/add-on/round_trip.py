"""Installs the add-on's zip and uses it as an artist would. add-on.ts runs this."""

import json
import math
import os
import pathlib
import shlex
import socket
import subprocess
import sys
import unittest
import urllib.request
from urllib.parse import unquote

import bpy

sys.dont_write_bytecode = True
sys.path.insert(0, os.path.dirname(__file__))
from scene import activate, all_but_weights, build, deformed, gap, weights  # noqa: E402

GIVEN = json.loads(sys.argv[-1])
OUT = os.path.join(GIVEN["folder"], "repaired")
WEIGHTS = pathlib.Path(f"{OUT}.weights.json")
# Of the character's size.
TOLERANCE = 1e-4

bpy.ops.preferences.addon_install(filepath=GIVEN["zip"])
bpy.utils.refresh_script_paths()
bpy.ops.preferences.addon_enable(module="sinew")
add_on = sys.modules["sinew"]
settings = bpy.context.preferences.addons["sinew"].preferences
with socket.socket() as probe:
    probe.bind(("127.0.0.1", 0))
    PORT = probe.getsockname()[1]


def served(path):
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"http://127.0.0.1:{PORT}/{path}") as answer:
        return json.load(answer)


def repair(model=None):
    """Has Sinew edit a file, or else what the live link serves. Returns its deformed mesh before and after."""
    subprocess.run([*GIVEN["repair"], model or f"http://127.0.0.1:{PORT}/model/Rig.glb", OUT], check=True)
    result = json.loads(pathlib.Path(f"{OUT}.json").read_text())
    return [[flat[i : i + 3] for i in range(0, len(flat), 3)] for flat in (result["before"], result["after"])]


def send_and_repair():
    bpy.ops.sinew.send()
    return repair()


def read():
    bpy.ops.sinew.read_weights("EXEC_DEFAULT", True, filepath=str(WEIGHTS))


def read_and_report():
    summary, warnings = add_on.read_weights(bpy.context, add_on.load_weights_file(str(WEIGHTS)))
    return " ".join([summary, *warnings])


class AddOn(unittest.TestCase):
    plain = None

    def setUp(self):
        settings.command, settings.port, settings.opens_browser = shlex.join(GIVEN["sinew"]), PORT, False

    def assert_matches(self, obj, theirs):
        miss = gap(deformed(obj), theirs)
        print(f"{miss:.1e} of its size from Sinew", end=" ", file=sys.stderr)
        self.assertLess(miss, TOLERANCE)

    def repaired_plainly(self):
        """A new character, the weights that reading gives it, and Sinew's mesh. Its file is in WEIGHTS."""
        if not AddOn.plain:
            body, _ = build()
            _, after = send_and_repair()
            read()
            AddOn.plain = weights(body), after, WEIGHTS.read_text()
        expected, after, text = AddOn.plain
        WEIGHTS.write_text(text)
        return *build(), expected, after

    def test_quads_with_seams_come_back(self):
        body, _ = build()
        scene, old = all_but_weights(), weights(body)
        before, after = send_and_repair()
        self.assertGreater(len(after), len(body.data.vertices))
        self.assert_matches(body, before)
        self.assertGreater(gap(deformed(body), after), 100 * TOLERANCE)
        read()
        self.assert_matches(body, after)
        self.assertEqual(all_but_weights(), scene)
        for name in ("mask", "control"):
            self.assertEqual(weights(body)[name], old[name])
        self.assertEqual(read_and_report(), '"Body": 0 vertices changed, by position.')

    def test_object_transforms_and_shape_keys(self):
        body, rig = build()
        rig.location, rig.rotation_euler, rig.scale = (3, -2, 1), (0.4, 0.2, 1), (0.01, 0.01, 0.01)
        body.location, body.rotation_euler, body.scale = (0.1, 0, 0.2), (0, 0.3, 0), (-1, 1.5, 0.8)
        body.shape_key_add(name="Basis")
        key = body.shape_key_add(name="Belly")
        for point in key.data:
            point.co.x *= 1.4
        key.value = 0.7
        body.active_shape_key_index = 1
        _, after = send_and_repair()
        scene = all_but_weights()
        read()
        self.assert_matches(body, after)
        self.assertEqual(all_but_weights(), scene)

    def test_fbx_in_other_axes_and_units(self):
        for options in ({}, {"axis_forward": "X", "axis_up": "Z", "global_scale": 3}):
            body, _ = build()
            bpy.ops.export_scene.fbx(filepath=f"{OUT}.fbx", use_armature_deform_only=True, **options)
            repair(f"{OUT}.fbx")
            self.assertRegex(read_and_report(), r'^"Body": \d+ vertices changed, by index\.$')
            (mesh,) = json.loads(WEIGHTS.read_text())["meshes"]
            for column in mesh["weights"]:
                ours = weights(body)[column["bone"]]
                self.assertEqual(sorted(ours), column["vertices"])
                for vertex, value in zip(column["vertices"], column["values"], strict=True):
                    self.assertAlmostEqual(ours[vertex], value, 5)

    def test_modifiers_that_an_exporter_applied(self):
        for kind, words in (("MIRROR", "by position.$"), ("SUBSURF", "the nearest surface")):
            body, _ = build(is_half=True)
            body.vertex_groups.remove(body.vertex_groups["control"])
            body.modifiers.new(kind, kind)
            bpy.ops.object.modifier_move_up(modifier=kind)
            bpy.ops.export_scene.gltf(filepath=f"{OUT}.glb", export_apply=True, export_all_influences=True)
            repair(f"{OUT}.glb")
            scene = all_but_weights()
            self.assertRegex(read_and_report(), words)
            self.assertEqual(all_but_weights(), scene)
            # Against the file's nearest vertex, away from where the tubes meet and end.
            (mesh,) = add_on.load_weights_file(str(WEIGHTS)).meshes
            for vertex in [one for one in body.data.vertices if 0.1 < one.co.z % 1 < 0.9 and one.co.x > 0.01]:
                x, y, z = vertex.co
                nearest = min(range(len(mesh.points)), key=lambda i: math.dist(mesh.points[i], (x, z, -y)))  # noqa: B023
                ours = weights(body)["tail"][vertex.index]
                self.assertAlmostEqual(ours, mesh.rows[nearest]["tail"], delta=1e-6 if kind == "MIRROR" else 0.01)

    def test_renamed_and_moved_since(self):
        body, rig, expected, _ = self.repaired_plainly()
        body.name, rig.data.bones["tail"].name = "Torso", "rig:Tail"
        rig.location, rig.rotation_euler, rig.scale = (1, 2, 3), (0.3, 0.5, 2), (2, 3, 4)
        bpy.context.view_layer.update()
        read()
        self.assertEqual({name.replace("rig:T", "t"): one for name, one in weights(body).items()}, expected)

    def test_one_undo_step_from_any_mode(self):
        for mode in ("OBJECT", "WEIGHT_PAINT", "EDIT"):
            body, _, expected, _ = self.repaired_plainly()
            old = weights(body)
            bpy.ops.ed.undo_push(message="Built")
            bpy.ops.object.mode_set(mode=mode)
            bpy.ops.ed.undo_push(message="Mode")
            read()
            self.assertEqual(weights(body), expected)
            self.assertEqual(body.mode, mode.replace("EDIT", "OBJECT"))
            bpy.ops.ed.undo()
            bpy.ops.object.mode_set(mode="OBJECT")
            self.assertEqual(weights(bpy.data.objects["Body"]), old, mode)

    def test_locked_groups_and_missing_bones(self):
        body, rig, _, _ = self.repaired_plainly()
        body.vertex_groups["spine"].lock_weight = True
        rig.data.bones["tail"].use_deform = False
        old = weights(body)
        report = read_and_report()
        self.assertIn('because of the lock on "spine"', report)
        self.assertIn('no deforming bone for "tail", so that weight went to a DEF bone or the bone above', report)
        new = weights(body)
        self.assertEqual(new["spine"], old["spine"])
        for vertex in range(len(body.data.vertices)):
            self.assertAlmostEqual(sum(new[name].get(vertex, 0) for name in new.keys() - {"mask", "control"}), 1, 5)

    def test_a_prop_with_the_name_of_a_bone(self):
        body, _, expected, _ = self.repaired_plainly()
        data = json.loads(WEIGHTS.read_text().replace('"head",', '"head#2",'))
        data["bones"].insert(0, {"name": "head", "parent": None, "head": [0, 1.4, 0]})
        WEIGHTS.write_text(json.dumps(data))
        self.assertRegex(read_and_report(), r"changed, by position\.$")
        self.assertEqual(weights(body), expected)

    def test_rigify_weight_on_a_control_goes_to_its_def_bone(self):
        body, rig, expected, _ = self.repaired_plainly()
        rig.data.bones["tail"].name, rig.data.bones["control"].name = "DEF-tail", "tail"
        read()
        self.assertEqual(weights(body)["DEF-tail"], expected["tail"])

    def test_shared_mesh_data(self):
        body, _ = build()
        twin = body.copy()
        twin.location.x = 1
        bpy.context.scene.collection.objects.link(twin)
        send_and_repair()
        self.assertIn('"Body.001" shares its mesh with "Body"', read_and_report())
        self.assertEqual(twin.data, body.data)

    def test_sending_disturbs_nothing_and_keeps_the_link(self):
        body, rig = build()
        bpy.ops.sinew.send()
        first = served("changes")
        rig.pose.bones["head"].location.x = 0.2
        rig.hide_set(True)
        for vertex in body.data.vertices:
            vertex.select = True
        bpy.ops.object.mode_set(mode="EDIT")
        bpy.ops.mesh.subdivide()
        scene = all_but_weights()
        bpy.ops.sinew.send()
        self.assertEqual(all_but_weights()[1:], scene[1:])
        second = served("changes")
        self.assertEqual(second["id"], first["id"])
        self.assertEqual(second["stamp"].split()[0], first["stamp"].split()[0], "The same run of the server")
        self.assertNotEqual(second["stamp"], first["stamp"])
        repair()
        self.assertRegex(read_and_report(), r"changed, by position\. Edit Mode was left")

    def test_sending_with_an_empty_modifier_and_a_hidden_armature_in_pose_mode(self):
        body, rig = build()
        body.modifiers.new("Empty", "ARMATURE")
        posed = deformed(body)
        activate(rig)
        bpy.ops.object.mode_set(mode="POSE")
        rig.hide_viewport = True
        self.addCleanup(setattr, rig, "hide_viewport", False)
        self.assertLess(gap(posed, send_and_repair()[0]), TOLERANCE)

    def test_sending_a_file_whose_name_a_shell_would_read(self):
        build()
        self.addCleanup(bpy.ops.wm.read_homefile, use_empty=True)
        bpy.ops.wm.save_as_mainfile(filepath=os.path.join(GIVEN["folder"], "R&D é #1.blend"))
        bpy.ops.sinew.send()
        self.assertTrue(unquote(unquote(add_on.link.address)).endswith("model/R_D é #1.glb&watch=changes"))
        self.assertIn("stamp", served("changes"))

    def test_an_armature_left_in_pose_mode_is_not_selected(self):
        body, rig = build()
        other = bpy.data.objects.new("Other", rig.data.copy())
        bpy.context.scene.collection.objects.link(other)
        activate(other)
        bpy.ops.object.mode_set(mode="POSE")
        activate(body)
        self.assertEqual(other.mode, "POSE")
        self.assertEqual(add_on.selected_character(bpy.context).armatures, [rig])

    def test_sending_says_what_to_do(self):
        body, _ = build()
        add_on.link.stop()
        for command, words in (("no-such-sinew", r"(?s)Install Sinew.*Rig\.glb"), ("false", "Sinew did not start")):
            settings.command = command
            self.assertRaisesRegex(RuntimeError, words, bpy.ops.sinew.send)
        with socket.create_server(("127.0.0.1", 0)) as other:
            settings.port = other.getsockname()[1]
            self.assertRaisesRegex(RuntimeError, "is in use", bpy.ops.sinew.send)
        body.select_set(False)
        self.assertRaisesRegex(RuntimeError, "Select an armature", bpy.ops.sinew.send)

    def test_bad_files_change_nothing(self):
        body, rig, expected, _ = self.repaired_plainly()
        activate(rig)
        text, old = WEIGHTS.read_text(), weights(body)
        for before, after, words in (
            ('"version": 1', '"version": 2', "version 2"),
            ('"sinew-weights"', '"other"', "not a Sinew weights file"),
            ('"bones": [', '"bones": [,', "not valid JSON at line 5"),
            ('"triangles": [', '"triangles": [0,1,99999,', "not three of its vertices"),
            ('"values": [', '"values": [1,', "one value for each vertex"),
            ('"positions"', '"places"', 'lacks a field "positions"'),
        ):
            WEIGHTS.write_text(text.replace(before, after))
            self.assertRaisesRegex(RuntimeError, words, read)
            self.assertEqual(weights(body), old)
        WEIGHTS.write_text(text, encoding="utf-16")
        read()
        self.assertEqual(weights(body), expected)


loader = unittest.TestLoader()
loader.testNamePatterns = [f"*{os.environ.get('ONLY', '')}*"]
with open(os.path.join(GIVEN["folder"], "log.txt"), "w") as sys.stderr:
    print(f"Blender {bpy.app.version_string}", file=sys.stderr)
    passed = unittest.TextTestRunner(verbosity=2).run(loader.loadTestsFromTestCase(AddOn)).wasSuccessful()
sys.stderr = sys.__stderr__
bpy.ops.preferences.addon_disable(module="sinew")
assert passed, "Some of the add-on's tests failed."
