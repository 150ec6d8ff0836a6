// A strip across the plane x = 0, with an arm and a hand on each side.
import { documentOf, values, withRig } from './scenes.ts';

/** Two vertices that are each other's mirror image. */
export const [RIGHT, LEFT] = [0, 8];

/**
 * `weightsAt(x, names)` gives a vertex's weights by bone name. Each of `extras` adds a bone with no partner, as the
 * number of its parent and whether it is on the left.
 */
export function hands(weightsAt, extras = []) {
  const nodes = [
    { name: 'root' },
    { name: 'arm.L', parent: 0, translation: [1, 0, 0] },
    { name: 'arm.R', parent: 0, translation: [-1, 0, 0] },
    { name: 'hand.L', parent: 1, translation: [1, 0, 0] },
    { name: 'hand.R', parent: 2, translation: [-1, 0, 0] },
  ];
  extras.forEach(([parent, isLeft], i) => {
    const translation = [isLeft ? 0.3 : -0.4, 2 ** i, 0];
    nodes.push({ name: `extra ${i}`, parent: parent % nodes.length, translation });
  });
  const names = nodes.map(({ name }) => name);
  const positions = [-2, -1, 0, 1, 2].flatMap((x) => [0, 1].map((y) => [x, y, 0]));
  const influences = positions.map(([x]) =>
    Object.entries(weightsAt(x, names)).map(([name, weight]) => [names.indexOf(name), weight]),
  );
  const indices = [0, 2, 1, 1, 2, 3, 2, 4, 3, 3, 4, 5, 6, 7, 4, 7, 5, 4, 8, 9, 6, 9, 7, 6];
  const doc = documentOf({
    nodes,
    skins: [{ joints: [...nodes.keys()] }],
    parts: [{ positions, influences, indices }],
  });
  return withRig(doc, { mirror: { axis: 'x', offset: 0 } });
}

export const totals = (doc) =>
  [...doc.maps.keys()]
    .map((name) => values(doc, name))
    .reduce((sum, map) => sum.map((part, i) => part + map[i]));
