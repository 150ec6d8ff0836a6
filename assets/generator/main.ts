// Writes the built-in character, as a saved project, and the list of its lessons.
import { writeFile } from 'node:fs/promises';
import { openFile } from '../../src/formats/open.ts';
import { saveProject } from '../../src/formats/project.ts';
import type { BoneSettings } from '../../src/model/rig.ts';
import { mapFromDense } from '../../src/model/weight-map.ts';
import { buildMascot } from './mascot.ts';

const { name, glb, maps, boneMaps, tails, lessons } = await buildMascot();
const { model, rig } = await openFile(`${name}.glb`, glb);
const bones = new Map(
  Object.entries(tails).map(([bone, tail]): [string, Partial<BoneSettings>] => [
    bone,
    bone in boneMaps ? { tail, map: boneMaps[bone] } : { tail },
  ]),
);
const project = saveProject({
  model,
  maps: new Map([...maps].map(([map, values]) => [map, mapFromDense(values)])),
  rig: { ...rig, bones },
});
await writeFile(new URL(`../${name}.glb`, import.meta.url), project);
await writeFile(new URL('../lessons.json', import.meta.url), `${JSON.stringify(lessons, null, 2)}\n`);
