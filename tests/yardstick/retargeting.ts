// Prints the figures of docs/clips.md.
import { openFile } from '../../src/formats/open.ts';
import { borrowClips } from '../../src/merge/borrow-clips.ts';
import { jointsOf, skeletonGlb, walkBvh } from '../support/people.ts';
import { amongFive } from '../support/retargeting.ts';

const character = await openFile('person.glb', skeletonGlb(jointsOf({ thigh: 0.3 })));
for (const minutes of [1, 10, 100]) {
  const bytes = new TextEncoder().encode(walkBvh({ seconds: 60 * minutes }));
  const start = performance.now();
  const take = await openFile('take.bvh', bytes);
  const opened = performance.now();
  borrowClips(character, take);
  const [reading, fitting] = [opened - start, performance.now() - opened].map(Math.round);
  console.log(`${minutes} min of BVH: read in ${reading} ms, retargeted in ${fitting} ms`);
}

const rows = await amongFive();
const worst = (some, key) => Math.max(...some.map((row) => row[key]));
console.table(
  [...new Set(rows.map(({ from }) => from))].map((from) => {
    const own = rows.filter((row) => row.from === from);
    return {
      from,
      results: own.length,
      degrees: worst(own, 'angle').toFixed(1),
      'slide, %': (100 * worst(own, 'slide')).toFixed(2),
    };
  }),
);
console.table(rows.filter(({ slide, isReported }) => slide >= 0.01 || isReported));
