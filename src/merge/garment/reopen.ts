// Reads the character again after meshes have been added to its source or taken out, and puts the work back on it.
import { missingTextures } from '../../formats/gltf/missing-textures.ts';
import { readGltf } from '../../formats/gltf/read.ts';
import type { Document, Model } from '../../model/document.ts';
import { assemble } from '../../model/import/assemble.ts';
import type { Rig } from '../../model/rig.ts';
import { bonesOf } from '../../model/skeleton/bones.ts';
import type { MapPage, WeightMap } from '../../model/weight-map.ts';
import { carrySnapshots } from '../carry-snapshots.ts';
import { isNoticeOf } from '../textures.ts';

/** `maps` are numbered for the new source. Its bones and clips must be those of `doc`. */
export async function reopen(doc: Document, source: Uint8Array, maps: Document['maps']): Promise<Document> {
  const { name, identity, fileMaps, firstFileMaps = fileMaps, dracoValues, savedState } = doc.model;
  const read = assemble(await readGltf(name, source, {}, dracoValues));
  const notices = [...new Set([...noticesStillTrue(doc, source), ...read.model.notices])];
  const model: Model = { ...read.model, identity, firstFileMaps, savedState, notices };
  const shared = new Map(
    [...maps].map(([map, values]) => [map, sharingPages(values, model.fileMaps.get(map))]),
  );
  const { snapshots } = carrySnapshots(doc, model);
  return { ...doc, model, source, clips: read.clips, maps: shared, rig: withHelperTails(doc), snapshots };
}

/** Some are about the file as it was first read, such as an FBX, so reading the source does not give them again. */
function noticesStillTrue(doc: Document, source: Uint8Array): string[] {
  const stillMissing = missingTextures(source);
  const gone = missingTextures(doc.source).filter((path) => !stillMissing.includes(path));
  return doc.model.notices.filter((notice) => !gone.some((path) => isNoticeOf(notice, path)));
}

/** What is painted, and so what the autosave stores, is told from the file's values by comparing references. */
function sharingPages(map: WeightMap, ofFile: WeightMap | undefined): WeightMap {
  if (!ofFile) return map;
  const pages = new Map(
    [...map].map(([number, page]) => [
      number,
      isSamePage(page, ofFile.get(number)) ? ofFile.get(number)! : page,
    ]),
  );
  const isAllShared =
    pages.size === ofFile.size && [...pages].every(([number, page]) => page === ofFile.get(number));
  return isAllShared ? ofFile : pages;
}

const isSamePage = (a: MapPage, b: MapPage | undefined): boolean =>
  a.offsets.length === b?.offsets.length &&
  a.offsets.every((offset, i) => offset === b.offsets[i] && a.values[i] === b.values[i]);

/** A helper's default tail follows the model's size, which a garment may change. So each keeps the tail that it has. */
function withHelperTails(doc: Document): Rig {
  const { rig } = doc;
  const unset = rig.helpers.filter(({ name }) => !rig.bones.get(name)?.tail);
  if (unset.length === 0) return rig;
  const bones = new Map(rig.bones);
  for (const { name } of unset)
    bones.set(name, { ...bones.get(name), tail: bonesOf(doc).byName.get(name)!.tail });
  return { ...rig, bones };
}
