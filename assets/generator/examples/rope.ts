// A rope that grows up a post, by stretching its bones along a helix.
import { vec3n } from 'wgpu-matrix';
import type { Vec } from '../meshing/fields.ts';
import { linear } from '../meshing/markings.ts';
import { block, Model, TURN } from './shapes.ts';

const BONES = 48;
const LENGTH = 3;
/** Where the rope stands in the bind pose, beside the post. */
const ASIDE = 0.4;
const STRANDS = [0xf7b565, 0xe8762c, 0xfff1dc];
const STRAND_RADIUS = 0.022;
const LAY = 0.22;
const COILS = 2.5;
const KNOTS = 9;
const HEIGHT = 1.3;

function onHelix(t: number): Vec {
  const radius = 0.15 + 0.25 * (1 - t) ** 3;
  return [
    radius * Math.cos(TURN * COILS * t),
    0.06 + (HEIGHT - 0.2) * t,
    -radius * Math.sin(TURN * COILS * t),
  ];
}

export function rope(): { model: Model; rig: object } {
  const step = LENGTH / BONES;
  const pieces = Array.from({ length: BONES }, (_, i) => ({
    name: `rope${i + 1}`,
    parent: 'post',
    head: [ASIDE, i * step, 0],
    tail: [ASIDE, (i + 1) * step, 0],
  }));
  const model = new Model([
    { name: 'post', parent: undefined, head: [0, 0, 0], tail: [0, HEIGHT, 0] },
    ...pieces,
  ]);
  const post = block(
    [0, HEIGHT / 2, 0],
    [
      [0.09, 0, 0],
      [0, HEIGHT / 2, 0],
      [0, 0, 0.09],
    ],
    1,
  );
  model.add(post, [32, 24], linear(0x22a7a8), () => ({ post: 1 }));

  const weigh = ([, y]: Vec): Record<string, number> => {
    const along = Math.min(Math.max(y / step - 0.5, 0), BONES - 1);
    const first = Math.min(Math.floor(along), BONES - 2);
    return { [pieces[first].name]: first + 1 - along, [pieces[first + 1].name]: along - first };
  };
  STRANDS.forEach((colour, strand) => {
    const patch = (u: number, v: number): Vec => {
      const lay = TURN * (strand / STRANDS.length + (v * LENGTH) / LAY);
      const radius = STRAND_RADIUS * Math.sqrt(Math.max(0, Math.min(1, 60 * v, 60 * (1 - v))));
      const out = (angle: number): Vec => [Math.sin(angle), 0, Math.cos(angle)];
      return vec3n.addScaled(
        vec3n.addScaled([ASIDE, v * LENGTH, 0], out(lay), radius),
        out(TURN * u),
        radius,
      );
    };
    model.add(patch, [10, 240], linear(colour), weigh);
  });

  const knots = Array.from({ length: KNOTS }, (_, i) => {
    const t = i / (KNOTS - 1);
    const out = vec3n.scale(vec3n.sub(onHelix(t + 1e-4), onHelix(t - 1e-4)), 0.36 / (KNOTS - 1) / 2e-4);
    return { at: onHelix(t), in: vec3n.negate(out), out };
  });
  return {
    model,
    rig: {
      duration: 6,
      constraints: [
        {
          kind: 'path',
          name: 'Rope',
          bones: pieces.map(({ name }) => ({ bone: name })),
          parent: 'post',
          paths: [{ knots }],
          spacingMode: 'proportional',
          spacing: 1,
          rotateMode: 'chainScale',
        },
      ],
      keys: [
        {
          owner: 'constraint',
          name: 'Rope',
          field: 'spacing',
          keys: [0.2, 1, 0.2].map((value, i) => ({ time: 3 * i, value })),
        },
      ],
    },
  };
}
