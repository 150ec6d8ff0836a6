"""Ways in which a mesh could lie in a file's space, whatever an exporter did to axes, units and object transforms."""

from __future__ import annotations

import itertools
import statistics
from dataclasses import dataclass

from mathutils import Matrix, Vector

# Bones nearer to a line than this share of its length leave the turn about it open.
IN_LINE = 0.01


def _quarter_turns() -> list[Matrix]:
    """All 24. The one from Blender's Z up to the file's Y up is first, so that it wins a tie."""
    turns = [
        Matrix([[sign * (column == axis) for column in range(3)] for axis, sign in zip(axes, signs, strict=True)])
        for axes in itertools.permutations(range(3))
        for signs in itertools.product((1.0, -1.0), repeat=3)
    ]
    usual = Matrix(((1, 0, 0), (0, 0, 1), (0, -1, 0)))
    return [turn.to_4x4() for turn in sorted(turns, key=lambda turn: turn != usual) if turn.determinant() > 0]


QUARTER_TURNS = _quarter_turns()


@dataclass
class Landmarks:
    """What can be found on both sides. The heads are those of the same bones, in the same order."""

    heads: list[Vector]
    points: list[Vector]


def placings(ours: Landmarks, theirs: Landmarks, spaces: list[Matrix]) -> list[tuple[Matrix, float]]:
    """Matrices from the mesh's space to the file's, each with how far it leaves the bones apart.

    An exporter writes one of `spaces`, such as the world's, and then at most turns, scales and shifts it.
    """
    found = [QUARTER_TURNS[0] @ spaces[0]]
    their_corners = corners_of(theirs.points)
    for space in spaces:
        heads = [space @ head for head in ours.heads]
        found += [fit @ space for fit in _by_three(heads, theirs.heads)]
        boxes = [(corners_of([space @ point for point in ours.points]), their_corners)]
        boxes += [(corners_of(heads), corners_of(theirs.heads))]
        found += [fit @ space for box, their_box in boxes for fit in _by_boxes(box, their_box)]

    def miss(matrix: Matrix) -> float:
        return statistics.fmean(
            (matrix @ head - other).length for head, other in zip(ours.heads, theirs.heads, strict=True)
        )

    return [(matrix, miss(matrix)) for matrix in found]


def corners_of(points: list[Vector]) -> tuple[Vector, Vector]:
    """Of the box around them."""
    columns = [[point[axis] for point in points] for axis in range(3)]
    return Vector([min(column) for column in columns]), Vector([max(column) for column in columns])


def _by_boxes(ours: tuple[Vector, Vector], theirs: tuple[Vector, Vector]) -> list[Matrix]:
    size, their_size = ((high - low).length for low, high in (ours, theirs))
    if size == 0 or their_size == 0:
        return []
    to_origin = Matrix.Translation((ours[0] + ours[1]) * -0.5)
    to_place = Matrix.Translation((theirs[0] + theirs[1]) * 0.5) @ Matrix.Scale(their_size / size, 4)
    return [to_place @ turn @ to_origin for turn in QUARTER_TURNS]


def _by_three(ours: list[Vector], theirs: list[Vector]) -> list[Matrix]:
    """The one fit, at any angle, that three bones far apart give. None if there are no such three."""
    every = range(len(ours))
    first = max(every, key=lambda i: (ours[i] - ours[0]).length)
    second = max(every, key=lambda i: (ours[i] - ours[first]).length)
    third = max(every, key=lambda i: (ours[i] - ours[first]).cross(ours[second] - ours[first]).length)
    frame, their_frame = (_frame(heads[first], heads[second], heads[third]) for heads in (ours, theirs))
    return [] if frame is None or their_frame is None else [their_frame @ frame.inverted_safe()]


def _frame(origin: Vector, along: Vector, beside: Vector) -> Matrix | None:
    x = along - origin
    normal = x.cross(beside - origin)
    if normal.length <= IN_LINE * x.length**2:
        return None
    z = normal.normalized() * x.length
    y = z.cross(x.normalized())
    return Matrix.Translation(origin) @ Matrix((x, y, z)).transposed().to_4x4()
