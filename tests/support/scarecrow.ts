// A clean, symmetric figure of tubes: a trunk with a head, and two arms.
import { tube } from './gltf.ts';
import { documentOf } from './scenes.ts';

const BONES = [
  ['hips', -1, [0, 0, 0]],
  ['spine', 0, [0, 0.4, 0]],
  ['chest', 1, [0, 0.3, 0]],
  ['head', 2, [0, 0.6, 0]],
  ['arm.L', 2, [0.2, 0.3, 0]],
  ['forearm.L', 4, [0.5, 0, 0]],
  ['arm.R', 2, [-0.2, 0.3, 0]],
  ['forearm.R', 6, [-0.5, 0, 0]],
];

/** Each joint's weight takes over from the last across 0.2 about its start. */
function along(place, joints, starts) {
  const shares = [1, ...starts.map((start) => Math.min(1, Math.max(0, (place - start) / 0.2 + 0.5))), 0];
  return joints.map((joint, i) => [joint, shares[i] - shares[i + 1]]).filter(([, weight]) => weight > 1e-6);
}

export function scarecrow(scale = 1, more = {}) {
  const sized = (point) => point.map((value) => value * scale);
  const trunk = tube({ radius: 0.15 });
  const arms = [1, -1].map((side, i) => {
    const { positions, indices } = tube({ from: 0.2, to: 1.2, rings: 11, sides: 8, radius: 0.05 });
    return {
      positions: positions.map(([x, y, z]) => sized([side * y, 1 + x, z])),
      indices: side > 0 ? indices.toReversed() : indices,
      influences: positions.map(([, y]) => along(y, [4 + 2 * i, 5 + 2 * i], [0.7])),
    };
  });
  return documentOf({
    nodes: BONES.map(([name, parent, translation]) => ({ name, parent, translation: sized(translation) })),
    skins: [{ joints: [...BONES.keys()] }],
    parts: [
      {
        positions: trunk.positions.map(sized),
        indices: trunk.indices,
        influences: trunk.positions.map(([, y]) => along(y, [0, 1, 2, 3], [0.4, 0.7, 1.3])),
      },
      ...arms,
    ],
    ...more,
  });
}
