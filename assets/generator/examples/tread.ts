// Rigid links that run round two wheels on a closed path.
import { vec3n } from 'wgpu-matrix';
import type { Vec } from '../meshing/fields.ts';
import { linear } from '../meshing/markings.ts';
import { block, Model, TURN } from './shapes.ts';

const LINKS = 26;
const RADIUS = 0.3;
/** From the middle to each axle, which makes one lap exactly two turns of a wheel. */
const HALF_BASE = (Math.PI * RADIUS) / 2;
const AXLE_HEIGHT = RADIUS + 0.045;
const SECONDS = 8;
/** A cubic's handle for a quarter circle of radius 1. */
const QUARTER = 0.5523;

/** A point on the loop, which starts along the top toward +Z. Each quarter of a lap is a straight or a half circle. */
function onLoop(lap: number): Vec {
  const side = lap % 1 < 0.5 ? 1 : -1;
  const t = 4 * (lap % 0.5);
  const [y, z] =
    t < 1
      ? [RADIUS, HALF_BASE * (2 * t - 1)]
      : [RADIUS * Math.cos(Math.PI * (t - 1)), HALF_BASE + RADIUS * Math.sin(Math.PI * (t - 1))];
  return [0, AXLE_HEIGHT + side * y, side * z];
}

export function tread(): { model: Model; rig: object } {
  const links = Array.from({ length: LINKS }, (_, i) => {
    const head = onLoop(i / LINKS);
    const along = vec3n.normalize(vec3n.sub(onLoop((i + 1) / LINKS), head));
    return {
      name: `link${i + 1}`,
      parent: 'frame',
      head,
      tail: vec3n.addScaled(head, along, (0.995 * 8 * HALF_BASE) / LINKS),
    };
  });
  const wheels = [1, -1].map((side) => ({
    name: side > 0 ? 'frontWheel' : 'rearWheel',
    parent: 'frame',
    head: [0, AXLE_HEIGHT, side * HALF_BASE],
    tail: [0, AXLE_HEIGHT + RADIUS / 2, side * HALF_BASE],
  }));
  const frame = { name: 'frame', parent: undefined, head: [0, 0, 0], tail: [0, AXLE_HEIGHT, 0] };
  const model = new Model([frame, ...wheels, ...links]);
  const solid = (bone: string, colour: number, centre: Vec, axes: Vec[], roundness?: number): void =>
    model.add(block(centre, axes, roundness), [roundness ? 32 : 16, 8], linear(colour), () => ({
      [bone]: 1,
    }));
  const drum = (radius: number, half: number): Vec[] => [
    [0, 0, radius],
    [half, 0, 0],
    [0, radius, 0],
  ];

  solid(
    'frame',
    0x22a7a8,
    [0, AXLE_HEIGHT, 0],
    [
      [0.06, 0, 0],
      [0, 0.11, 0],
      [0, 0, HALF_BASE],
    ],
  );
  for (const { name, head } of wheels) {
    solid(name, 0xe8762c, head, drum(RADIUS - 0.03, 0.12), 1);
    solid(name, 0xfff1dc, head, drum(0.07, 0.16), 1);
    for (let bolt = 0; bolt < 5; bolt++) {
      const out = [0, Math.cos((TURN * bolt) / 5), Math.sin((TURN * bolt) / 5)];
      solid(name, 0x84432c, vec3n.addScaled(head, out, 0.17), drum(0.035, 0.135), 1);
    }
  }
  links.forEach(({ name, head, tail }, i) => {
    const [middle, half] = [vec3n.midpoint(head, tail), vec3n.scale(vec3n.sub(tail, head), 0.46)];
    const outward = vec3n.normalize(vec3n.cross(half, [1, 0, 0]));
    const colour = i === 0 ? 0xf7b565 : 0x8b919e;
    solid(name, colour, middle, [[0.19, 0, 0], vec3n.scale(outward, 0.018), half]);
    solid(name, colour, vec3n.addScaled(middle, outward, 0.022), [
      [0.17, 0, 0],
      vec3n.scale(outward, 0.022),
      vec3n.scale(half, 0.3),
    ]);
  });

  const knots = [0, 2, 3, 4, 6, 7].map((eighth) => {
    const step = vec3n.sub(onLoop(eighth / 8 + 1e-7), onLoop(eighth / 8));
    const out = vec3n.scale(step, (QUARTER * RADIUS) / vec3n.length(step));
    return { at: onLoop(eighth / 8), in: vec3n.negate(out), out };
  });
  const run = (owner: string, name: string, field: string, from: unknown, to: unknown): object => ({
    owner,
    name,
    field,
    keys: [from, to].map((value, i) => ({ time: i * SECONDS, value, ease: 'linear' })),
  });
  return {
    model,
    rig: {
      duration: SECONDS,
      constraints: [
        {
          kind: 'path',
          name: 'Tread',
          bones: links.map(({ name }) => ({ bone: name })),
          parent: 'frame',
          up: [1, 0, 0],
          paths: [{ closed: true, knots }],
          spacingMode: 'percent',
          spacing: 1 / LINKS,
        },
      ],
      keys: [
        run('constraint', 'Tread', 'position', 0, 1),
        ...wheels.map(({ name }) => run('bone', name, 'rotation', [0, 0, 0], [720, 0, 0])),
      ],
    },
  };
}
