import { poseAt } from '../../src/evaluate/evaluate.ts';
import { emptyBox, growBox } from '../../src/math/geometry.ts';
import { skinMesh } from '../../src/weights/skin.ts';

/** How one pose of a truth file is missed, as a sentence, or undefined if it is met. */
export function comparePose(doc, { clip, time, min, max, points }, tolerance) {
  const named = typeof clip === 'string' ? doc.clips.findIndex(({ name }) => name === clip) : clip;
  if (named !== null && !doc.clips[named]) return `there is no clip ${clip}`;
  const { positions } = skinMesh(doc, poseAt(doc, { source: named ?? 'default', time: time ?? 0 }), 'b');

  const box = emptyBox();
  for (const { indices, firstVertex } of doc.model.parts) {
    for (const index of indices)
      growBox(box, positions.subarray(3 * (firstVertex + index), 3 * (firstVertex + index + 1)));
  }
  const boxMiss = Math.max(
    ...[0, 1, 2].flatMap((i) => [box.min[i] - min[i], box.max[i] - max[i]]).map(Math.abs),
  );
  if (!(boxMiss <= tolerance)) return `the box is off by ${boxMiss}, tolerance ${tolerance}`;

  for (const [x, y, z] of points) {
    let nearest = Infinity;
    for (let i = 0; i < positions.length; i += 3) {
      nearest = Math.min(
        nearest,
        (positions[i] - x) ** 2 + (positions[i + 1] - y) ** 2 + (positions[i + 2] - z) ** 2,
      );
    }
    if (!(Math.sqrt(nearest) <= tolerance)) {
      return `the nearest vertex to ${[x, y, z].join(', ')} is ${Math.sqrt(nearest)} away, tolerance ${tolerance}`;
    }
  }
}
