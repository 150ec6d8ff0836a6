import { PosedSkin } from '../checks/posed/posed-skin.ts';
import { bestSide } from '../checks/posed/side.ts';
import { poseAt, type Moment } from '../evaluate/evaluate.ts';
import type { Triple } from '../math/types.ts';
import type { Document } from '../model/document.ts';

/** The direction toward an eye that can see some vertices. */
export function run(doc: Document, { vertices, moment }: { vertices: Uint32Array; moment: Moment }): Triple {
  const skin = new PosedSkin(doc, doc.rig.state);
  skin.setPose(poseAt(doc, moment));
  return bestSide(skin, vertices);
}
