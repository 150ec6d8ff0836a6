// An eye's bone is nearer to the face than the head's is, and would take the lids and cheeks with it.
import { vec3d } from 'wgpu-matrix';
import { wordsOf } from '../../humanoid/by-name.ts';
import { boxDiagonal } from '../../math/geometry.ts';
import type { Skeleton } from '../../model/document.ts';
import { headOf } from '../../model/skeleton/skeleton.ts';
import { boxAround, leadersOfShell, shellCount, type Body } from './body.ts';
import type { Confinement } from './heat.ts';

const EYE_WORDS = /\beye(ball)?\b(?!.*\b(lid|brow|lash))/;
/** An eye is no wider than this fraction of the model's size. */
const LARGEST_EYE = 0.15;
/** Its centre is within this many of its own diagonals of the bone. An iris may be a card well in front of it. */
const FURTHEST_EYE = 1;

/** For each bone of an eye, the small shells around it. An eye that is part of the face has no entry. */
export function eyeShellsOf(skeleton: Skeleton, body: Body, bones: readonly number[]): Confinement {
  const isEye = (bone: number): boolean => EYE_WORDS.test(wordsOf(skeleton.names[bone]));
  const confinement = new Map<number, Set<number>>();
  // With no other bone chosen, the eyes must take everything.
  const eyes = bones.every(isEye) ? [] : bones.filter(isEye);
  for (let shell = 0; eyes.length > 0 && shell < shellCount(body); shell++) {
    const box = boxAround(body, leadersOfShell(body, shell));
    if (boxDiagonal(box) > LARGEST_EYE * body.size) continue;
    for (const eye of eyes) {
      const offset = vec3d.distance(vec3d.midpoint(box.min, box.max), headOf(skeleton, eye));
      if (offset < FURTHEST_EYE * boxDiagonal(box))
        confinement.set(eye, (confinement.get(eye) ?? new Set<number>()).add(shell));
    }
  }
  return confinement;
}
