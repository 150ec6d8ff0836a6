// An eye's bone is nearer to the face than the head's is, and would take the lids and cheeks with it.
import { vec3d } from 'wgpu-matrix';
import { wordsOf } from '../../humanoid/by-name.ts';
import { boxDiagonal } from '../../math/geometry.ts';
import type { Skeleton } from '../../model/document.ts';
import { boneParents, headOf } from '../../model/skeleton/skeleton.ts';
import { boxAround, leadersOfShell, shellCount, type Body } from './body.ts';

const EYE_WORDS = /\beye(ball)?\b(?!.*\b(lid|brow|lash))/;
/** An eye is no wider than this fraction of the model's size. */
const LARGEST_EYE = 0.15;
/** Its centre is within this many of its own diagonals of the bone. An iris may be a card well in front of it. */
const FURTHEST_EYE = 1;

/** For the bone of an eye, the small shells around it. Undefined for other bones, and if the eye is part of the face. */
export function eyeShellsOf(skeleton: Skeleton, body: Body, bone: number): Set<number> | undefined {
  if (!EYE_WORDS.test(wordsOf(skeleton.names[bone])) || boneParents(skeleton)[bone] < 0) return undefined;
  const shells = new Set<number>();
  for (let shell = 0; shell < shellCount(body); shell++) {
    const box = boxAround(body, leadersOfShell(body, shell));
    const offset = vec3d.distance(vec3d.midpoint(box.min, box.max), headOf(skeleton, bone));
    if (boxDiagonal(box) < LARGEST_EYE * body.size && offset < FURTHEST_EYE * boxDiagonal(box))
      shells.add(shell);
  }
  return shells.size > 0 ? shells : undefined;
}
