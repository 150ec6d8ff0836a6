from collections.abc import Sequence

from . import Vector

def poly_3d_calc(veclist: Sequence[Vector], pt: Vector, /) -> list[float]: ...
