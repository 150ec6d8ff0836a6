import fc from 'fast-check';
import { Ray, Triangle, Vector3 } from 'three';
import { describe, expect, it } from 'vitest';
import { Hit } from '../src/solvers/geometry/triangle-hit.ts';
import { TriangleTree } from '../src/solvers/geometry/triangle-tree.ts';

const coordinate = fc.integer({ min: -1000, max: 1000 }).map((n) => Math.fround(Math.sin(n)));
const point = fc.tuple(coordinate, coordinate, coordinate);
const soup = fc.array(fc.uniqueArray(point, { minLength: 3, maxLength: 3, selector: String }), {
  maxLength: 60,
  size: 'max',
});
const vector = (p: number[]) => new Vector3().fromArray(p);
const treeOf = (triangles: number[][][]) =>
  new TriangleTree(Float32Array.from(triangles.flat(2)), Uint32Array.from(triangles.flat().keys()));
const isEven = ({ triangle }: Hit) => triangle % 2 === 0;

describe('the triangle tree', () => {
  it('finds the closest accepted place that three.js finds by trying every triangle', () => {
    const property = fc.property(soup, point, (triangles, from) => {
      const distances = triangles
        .filter((_, i) => i % 2 === 0)
        .map(([a, b, c]) => new Triangle(vector(a), vector(b), vector(c)))
        .map((triangle) =>
          triangle.closestPointToPoint(vector(from), new Vector3()).distanceTo(vector(from)),
        );
      const least = Math.min(...distances);
      const hit = new Hit();
      expect(treeOf(triangles).closest(from, 0.4, hit, isEven)).toBe(least <= 0.4);
      if (least <= 0.4) expect(hit.distance).toBeCloseTo(least, 6);
    });
    fc.assert(property, { seed: 1 });
  });

  it('finds the first accepted hit of a ray, from either side', () => {
    const property = fc.property(soup, point, point, (triangles, from, toward) => {
      const ray = new Ray(vector(from).multiplyScalar(1.1), vector(toward).addScalar(0.01).normalize());
      const distances = triangles
        .filter((_, i) => i % 2 === 0)
        .map(([a, b, c]) => ray.intersectTriangle(vector(a), vector(b), vector(c), false, new Vector3()))
        .map((place) => place?.distanceTo(ray.origin) ?? Infinity);
      const hit = new Hit();
      treeOf(triangles).cast(ray.origin.toArray(), ray.direction.toArray(), Infinity, hit, isEven);
      expect(hit.distance).toBeCloseTo(Math.min(...distances), 6);
    });
    fc.assert(property, { seed: 1 });
  });

  it('measures to a triangle with no area, and casts along an axis onto a flat box', () => {
    const hit = new Hit();
    const line = [
      [0, 0, 0],
      [0, 0, 0],
      [2, 0, 0],
    ];
    treeOf([line]).closest([1, 3, 0], Infinity, hit);
    expect([hit.distance, hit.v]).toEqual([3, 0.5]);

    const floor = Array.from({ length: 20 }, (_, x) => [
      [x, 0, 0],
      [x + 1, 0, 0],
      [x, 0, 1],
    ]);
    treeOf(floor).cast([7.25, 2, 0.5], [0, -1, 0], 5, hit);
    expect(hit).toMatchObject({ triangle: 7, distance: 2, u: 0.25, v: 0.5 });
  });
});
