// Smooth on every map of a whole mesh, as the job runs it, at ten times the size.
import { run } from '../../src/jobs/operation.ts';
import { neighboursOf } from '../../src/model/mesh/seams.ts';
import { ignoreProgress } from '../../src/model/progress.ts';
import { open } from '../support/gltf.ts';
import { hoseGlb } from '../support/hose.ts';
import { race, rowOf, sized } from './timing.ts';

/** The page finds seams and neighbours once for a model, and hands them to each job. */
async function smoother(vertices) {
  const doc = await open(hoseGlb({ vertices, bones: 64 }));
  neighboursOf(doc.model);
  return () => {
    const { changed } = run(doc, { operation: { name: 'smooth' }, scope: {} }, ignoreProgress);
    if (changed < 0.9 * vertices) throw new Error(`Smooth changed only ${changed} of ${vertices} vertices.`);
  };
}

export async function smoothing([id]) {
  const large = await smoother(sized(1_000_000));
  const small = await smoother(sized(100_000));
  const { ours, peer } = await race(id, large, small, { rounds: 5, warmUps: 1 });
  // Both for each 100,000 vertices.
  return [rowOf(id, ours / 10, peer)];
}
