"""Which of a file's names is which of Blender's."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterable

import bpy

from .weights_file import FileBone


def loose(name: str) -> str:
    """Without what exporters change: a namespace, separators, case and the Unicode form."""
    return re.sub(r"^.*[:|]|[\s._-]", "", unicodedata.normalize("NFC", name)).lower()


def unnumbered(name: str) -> str:
    """Also without the number that Blender or Sinew gives to a repeated name."""
    return loose(re.sub(r"(\.\d{3}|#\d+)+$", "", name))


SPELLINGS: tuple[Callable[[str], str], ...] = (lambda name: name, loose, unnumbered)


def match_names(theirs: Iterable[str], ours: Iterable[str]) -> dict[str, str]:
    """Ours by theirs, one to one. The strictest spelling wins, and repeats pair off in order."""
    waiting: list[str] = list(theirs)
    free: list[str] = list(ours)
    pairs: dict[str, str] = {}
    for spell in SPELLINGS:
        spelt: dict[str, list[str]] = {}
        for name in free:
            spelt.setdefault(spell(name), []).append(name)
        for name in waiting:
            if spelt.get(spell(name)):
                pairs[name] = spelt[spell(name)].pop(0)
        taken = set(pairs.values())
        waiting = [name for name in waiting if name not in pairs]
        free = [name for name in free if name not in taken]
    return pairs


def namesakes_of(bones: dict[str, FileBone], pairs: dict[str, str], armature: bpy.types.Armature) -> dict[str, str]:
    """The pairs, and any bone that Sinew numbered because an object or another armature's bone had its name first."""
    ours = set(armature.bones.keys())
    plain = {name: re.sub(r"(#\d+)+$", "", name) for name in bones}
    return {name: own for name, own in plain.items() if own in ours} | pairs


def takers_of(bones: dict[str, FileBone], namesakes: dict[str, str], armature: bpy.types.Armature) -> dict[str, str]:
    """By a file's bone, the one that takes its weight: its namesake, or else the nearest above it that deforms."""
    deforming = {bone.name for bone in armature.bones if bone.use_deform}
    takers: dict[str, str] = {}
    for name, bone in bones.items():
        own = namesakes.get(name, name)
        # Rigify keeps "DEF-hand" beside "hand" and "ORG-hand", with no deforming bone above those.
        stand_in = "DEF-" + own.removeprefix("ORG-")
        if name in namesakes and own in deforming:
            takers[name] = own
        elif stand_in in deforming:
            takers[name] = stand_in
        elif bone.parent in takers:
            takers[name] = takers[bone.parent]
    return takers
