from collections.abc import Sequence

from . import Vector

class BVHTree:
    @classmethod
    def FromPolygons(cls, vertices: Sequence[Vector], polygons: Sequence[Sequence[int]], *, all_triangles: bool = ...) -> BVHTree: ...
    def find_nearest(self, origin: Vector, distance: float = ..., /) -> tuple[Vector | None, Vector, int, float]: ...
