// Simple solids for the examples, each a grid over two parameters.
import { vec3n } from 'wgpu-matrix';
import type { Bone } from '../mascot/skeleton.ts';
import type { Vec } from '../meshing/fields.ts';
import type { Surface } from '../meshing/surface.ts';

const NUDGE = 1e-3;
export const TURN = 2 * Math.PI;

/** A point for parameters from 0 to 1. Growing u × growing v points outward. */
export type Patch = (u: number, v: number) => Vec;

/** A skinned mesh in the making. */
export class Model {
  readonly surface: Surface = { positions: [], normals: [], colours: [], indices: [] };
  readonly weights: number[][] = [];
  readonly bones: Bone[];

  constructor(bones: Bone[]) {
    this.bones = bones;
  }

  /** `weigh` gives the weights of the bones by name. */
  add(patch: Patch, [columns, rows]: number[], colour: Vec, weigh: (p: Vec) => Record<string, number>): void {
    const { positions, normals, colours, indices } = this.surface;
    for (let row = 0; row <= rows; row++) {
      for (let column = 0; column <= columns; column++) {
        const [u, v] = [column / columns, row / rows];
        const at = positions.push(patch(u, v)) - 1;
        const inner = Math.min(Math.max(v, NUDGE), 1 - NUDGE);
        const across = vec3n.sub(patch(u + NUDGE, inner), patch(u - NUDGE, inner));
        const normal = vec3n.cross(across, vec3n.sub(patch(u, inner + NUDGE), patch(u, inner - NUDGE)));
        normals.push(vec3n.divScalar(normal, vec3n.length(normal)));
        colours.push(colour);
        const weights = weigh(positions[at]);
        this.weights.push(this.bones.map(({ name }) => weights[name] ?? 0));
        if (row > 0 && column > 0)
          indices.push(at - columns - 2, at - columns - 1, at, at - columns - 2, at, at - 1);
      }
    }
  }
}

const squared = (value: number, power: number): number => Math.sign(value) * Math.abs(value) ** power;

/** A block with soft edges and half-axes x, y and z, which must be right-handed. A `roundness` of 1 makes it a drum about y. */
export const block =
  (centre: Vec, [x, y, z]: Vec[], roundness = 0.3): Patch =>
  (u, v) => {
    const [girth, height] = [Math.sin(Math.PI * v), -Math.cos(Math.PI * v)].map((part) => squared(part, 0.3));
    const [a, b] = [Math.sin(TURN * u), Math.cos(TURN * u)].map((part) => girth * squared(part, roundness));
    return vec3n.addScaled(vec3n.addScaled(vec3n.addScaled(centre, x, a), y, height), z, b);
  };
