import { WeightReader } from '../../src/weights/weight-reader.ts';
import { weightCaseDocument } from '../support/scenes.ts';

/** The first weight that misses, as a sentence. `weightOf(point, bone)` gives the result under test. */
export function compareWeights(weightCase, weightOf, tolerance) {
  for (const [point, { expect }] of weightCase.points.entries()) {
    for (const [bone, expected] of expect.entries()) {
      const weight = weightOf(point, bone);
      if (!(Math.abs(weight - expected) <= tolerance * Math.max(1, Math.abs(expected)))) {
        return `point ${point}, bone ${bone}: ${weight}, expected ${expected}`;
      }
    }
  }
}

export function runWeightCase(weightCase) {
  const doc = weightCaseDocument(weightCase);
  const reader = new WeightReader(doc);
  const weightOf = (point, node) => {
    const { influences, count } = reader.read(point, doc.rig.state);
    return influences.slice(0, count).find(({ bone }) => bone.node === node)?.weight ?? 0;
  };
  return compareWeights(weightCase, weightOf, 1e-4);
}
