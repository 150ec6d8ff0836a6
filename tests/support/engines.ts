// Exports, as the engines that people load them in deform them.
import { poseAt } from '../../src/evaluate/evaluate.ts';
import { engineSkinning } from '../../src/weights/pane.ts';
import { Skinner } from '../../src/weights/skin.ts';
import { poseInBabylon } from './babylon.ts';
import { gap } from './measure.ts';
import { poseInThree } from './three.ts';

/** Each with the most influences that it reads. */
export const ENGINES = [
  { name: 'three.js', influences: 4, pose: poseInThree },
  { name: 'Babylon.js', influences: 8, pose: poseInBabylon },
];

/** The largest difference between `bytes` in the engine, and `doc` in our engine pane with the same settings. */
export async function gapInEngine(engine, bytes, doc, settings, moment) {
  const { parts, fileNodes } = doc.model;
  const positions = new Float64Array(3 * doc.model.vertexCount);
  const skinner = new Skinner({ ...engineSkinning(settings), doc });
  skinner.setPose(poseAt(doc, moment));
  skinner.skinAll({ positions });
  const placed = parts.flatMap((part) => part.primitives.map((primitive) => ({ part, primitive })));
  const theirs = await engine.pose(
    bytes,
    moment,
    placed.map(({ part, primitive }) => [fileNodes[part.node], primitive.filePrimitive]),
  );
  const gaps = placed.map(({ part: { firstVertex, vertexCount } }, i) =>
    gap(theirs[i], positions.subarray(3 * firstVertex, 3 * (firstVertex + vertexCount))),
  );
  return Math.max(...gaps);
}
