"""Writes type stubs of the running Blender's API into a folder, from what that Blender says of itself."""

import keyword
import pathlib
import shutil
import sys

import bpy

PLAIN = {"BOOLEAN": "bool", "INT": "int", "FLOAT": "float", "STRING": "str", "ENUM": "str"}
# Properties whose class depends on the kind of their owner.
UNTYPED = {("Object", "data"), ("ShapeKey", "data")}
# What Python adds to a class, of which its description says nothing.
ADDED = {
    "Menu": [
        "layout: UILayout",
        "@classmethod\n    def append(cls, draw: Any) -> None: ...",
        "@classmethod\n    def remove(cls, draw: Any) -> None: ...",
    ],
    "AddonPreferences": ["layout: UILayout"],
}
HEAD = """from collections.abc import Iterator, Sequence as Array
from typing import Any, Generic, TypeVar
from mathutils import Matrix, Vector
T = TypeVar("T")
class bpy_struct: ...
class bpy_prop_collection(Generic[T]):
    def __iter__(self) -> Iterator[T]: ...
    def __len__(self) -> int: ...
    def __getitem__(self, key: int | str) -> T: ...
    def keys(self) -> list[str]: ...
    def values(self) -> list[T]: ...
class TOPBAR_MT_file_import(Menu): ...
class TOPBAR_MT_file_export(Menu): ...
"""

structs = {}
items = {}


def name_of(struct):
    if struct.identifier == "AnyType":
        return "Any"
    if struct.identifier not in structs:
        structs[struct.identifier] = None
        waiting.append(struct)
    return struct.identifier


def type_of(prop, is_argument=False):
    if prop.type == "COLLECTION":
        if not prop.srna:
            return f"bpy_prop_collection[{name_of(prop.fixed_type)}]"
        items[prop.srna.identifier] = name_of(prop.fixed_type)
        return name_of(prop.srna)
    if prop.type == "POINTER":
        return name_of(prop.fixed_type)
    if prop.type == "ENUM" and prop.is_enum_flag:
        return "set[str]"
    if getattr(prop, "is_array", False) or getattr(prop, "array_length", 0):
        if prop.type == "FLOAT" and not is_argument:
            return "Matrix" if prop.subtype == "MATRIX" else "Vector"
        return f"Array[{PLAIN[prop.type]}]"
    return PLAIN[prop.type]


def signature(parameters, are_named=False):
    listed = [
        f"{one.identifier}: {type_of(one, True)}{'' if one.is_required and not are_named else ' = ...'}"
        for one in sorted(parameters, key=lambda one: not one.is_required)
        if not one.is_output and not keyword.iskeyword(one.identifier) and one.identifier != "rna_type"
    ]
    return ", ".join(["self", *listed])


def members(struct):
    inherited = struct.base.properties.keys() if struct.base else []
    for prop in struct.properties:
        if prop.identifier not in inherited and not keyword.iskeyword(prop.identifier):
            yield f"{prop.identifier}: {'Any' if (struct.identifier, prop.identifier) in UNTYPED else type_of(prop)}"
    for function in struct.functions:
        if not function.is_registered and not keyword.iskeyword(function.identifier):
            outputs = [type_of(one) for one in function.parameters if one.is_output]
            result = outputs[0] if len(outputs) == 1 else "Any"
            yield f"def {function.identifier}({signature(function.parameters)}) -> {result}: ..."
    yield from ADDED.get(struct.identifier, [])


def operators(group):
    yield f"class _{group}:"
    for name in dir(getattr(bpy.ops, group)):
        parameters = getattr(getattr(bpy.ops, group), name).get_rna_type().properties
        plain = [one for one in parameters if one.type in PLAIN]
        yield f"    def {name}({signature(plain, True)}) -> set[str]: ..."
    yield f"{group}: _{group}"


def untyped(module):
    """The names alone, so that a misspelt one is still found."""
    return "from typing import Any\n" + "".join(f"{name}: Any\n" for name in dir(module) if not name.startswith("_"))


waiting = []
for root in ("Context", "BlendData", "Operator", "Panel", "Menu", "AddonPreferences", "ArmatureModifier"):
    name_of(getattr(bpy.types, root).bl_rna)
while waiting:
    struct = waiting.pop()
    structs[struct.identifier] = (struct.base and name_of(struct.base), list(members(struct)))

lines = [HEAD]
for name, (base, body) in structs.items():
    bases = [base or "bpy_struct", *([f"bpy_prop_collection[{items[name]}]"] if name in items else [])]
    lines += [f"class {name}({', '.join(bases)}):", *(f"    {line}" for line in body or ["..."])]

folder = pathlib.Path(sys.argv[-1])
shutil.copytree(pathlib.Path(__file__).with_name("stubs"), folder, dirs_exist_ok=True)
(folder / "bpy").mkdir()
texts = {
    "__init__": "from . import app as app, ops as ops, path as path, props as props, types as types, utils as utils\n"
    "context: types.Context\ndata: types.BlendData\n",
    "types": "\n".join(lines),
    "ops": "\n".join(
        [
            "from collections.abc import Sequence as Array",
            *(line for group in ("wm", "object", "export_scene") for line in operators(group)),
        ]
    ),
    **{name: untyped(getattr(bpy, name)) for name in ("app", "path", "props", "utils")},
}
for name, text in texts.items():
    (folder / "bpy" / f"{name}.pyi").write_text(text)
