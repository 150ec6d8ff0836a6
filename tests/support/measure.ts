import { validateBytes } from 'gltf-validator';
import { poseAt } from '../../src/evaluate/evaluate.ts';
import { toTriple } from '../../src/math/types.ts';
import { bindPositions } from '../../src/model/mesh/bind-space.ts';
import { skinMesh } from '../../src/weights/skin.ts';

/** The largest difference between two lists of numbers. NaN if either holds one, or if their lengths differ. */
export function gap(a, b) {
  let worst = a.length === b.length ? 0 : NaN;
  for (let i = 0; i < a.length; i++) worst = Math.max(worst, Math.abs(a[i] - b[i]));
  return worst;
}

/** The largest distance between two lists of points. */
export function furthest(a, b) {
  let worst = 0;
  for (let i = 0; i < a.length; i += 3)
    worst = Math.max(worst, Math.hypot(a[i] - b[i], a[i + 1] - b[i + 1], a[i + 2] - b[i + 2]));
  return worst;
}

export const posed = (doc, state = 'b', source = 0, time = 1) =>
  skinMesh(doc, poseAt(doc, { source, time }), state).positions;

export const bindPoint = (doc, vertex) => toTriple(bindPositions(doc.model), 3 * vertex);

/** The vertices whose bind position passes `test`. */
export const where = (doc, test) =>
  [...Array(doc.model.vertexCount).keys()].filter((vertex) => test(bindPoint(doc, vertex)));

/** The codes of the Khronos validator's errors. */
export async function validatorErrors(bytes) {
  const { issues } = await validateBytes(bytes, {
    maxIssues: 0,
    ignoredIssues: ['ACCESSOR_JOINTS_USED_ZERO_WEIGHT'],
  });
  return [...new Set(issues.messages.filter(({ severity }) => severity === 0).map(({ code }) => code))];
}

/** All that a document holds apart from its model, in a form that compares bit for bit. */
export const contents = ({ maps, rig }) => ({
  maps: [...maps].map(([name, map]) => [
    name,
    [...map]
      .sort(([a], [b]) => a - b)
      .map(([page, { offsets, values }]) => [page, offsets.join(), new Uint32Array(values.buffer).join()]),
  ]),
  rig,
});
