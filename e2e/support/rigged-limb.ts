import { saveProject } from '../../src/formats/project.ts';
import { rigFromFile } from '../../src/formats/rig-file.ts';
import { limbGlb, open } from '../../tests/support/gltf.ts';

/** A project whose limb has one IK goal. */
export async function riggedLimb(shape) {
  const doc = await open(limbGlb(shape));
  const chain = { kind: 'chain', name: 'Arm', root: 'upper', end: 'hand', goal: [0.3, 1.8, 0] };
  return saveProject({ ...doc, rig: rigFromFile({ version: 1, constraints: [chain] }, doc) });
}

/** Page coordinates of the middle of whatever a viewer has drawn over its first pane in a handle's colour. */
export const handleIn = (host, panes = 1) =>
  host
    .locator('canvas')
    .last()
    .evaluate((canvas, count) => {
      const width = canvas.width / count;
      const { data } = canvas.getContext('2d').getImageData(0, 0, width, canvas.height);
      const found = [];
      for (let i = 0; i < data.length; i += 4)
        if (data[i] < 110 && data[i + 1] > 190 && data[i + 3] > 200) found.push(i / 4);
      const box = canvas.getBoundingClientRect();
      const mean = (of) =>
        ((found.reduce((sum, at) => sum + of(at), 0) / found.length) * box.height) / canvas.height;
      return found.length > 0
        ? [box.x + mean((at) => at % width), box.y + mean((at) => Math.floor(at / width))]
        : null;
    }, panes);
