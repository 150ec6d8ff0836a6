// Puts a weighted garment on the character, and takes one off. The character's own vertices keep their numbers.
import { appendGarment, type Garment } from '../../formats/garment/append.ts';
import { withoutGarments } from '../../formats/garment/remove.ts';
import { MAX_FILE_BYTES } from '../../formats/importer.ts';
import { rigFromJson, rigToJson } from '../../formats/rig-json.ts';
import type { Document } from '../../model/document.ts';
import { InputError } from '../../model/input-error.ts';
import { garmentsOf } from '../../model/mesh/garments.ts';
import { MESH_SETTINGS, type Rig } from '../../model/rig.ts';
import { EMPTY_MAP, forEachValue, withValues, type WeightMap } from '../../model/weight-map.ts';
import { reopen } from './reopen.ts';

export interface Attached {
  readonly doc: Document;
  /** The names that the new meshes have. */
  readonly meshes: readonly string[];
  /** Those that they had in their own file, which the character may have had already. */
  readonly ownNames: readonly string[];
  /** Sentences about what could not come along as it was. */
  readonly notes: readonly string[];
}

export async function attachGarment(character: Document, garment: Garment): Promise<Attached> {
  const maps = new Map(character.maps);
  const { vertexCount, name } = character.model;
  for (const [map, values] of garment.fitted.maps)
    maps.set(
      map,
      withValues(
        maps.get(map) ?? EMPTY_MAP,
        moved(values, (vertex) => vertexCount + vertex),
      ),
    );
  try {
    const { source, notes } = await appendGarment(character, garment);
    if (source.length > MAX_FILE_BYTES) throw new InputError('together they pass the limit of 1 GB.');
    const doc = await reopen(character, source, maps);
    const added = doc.model.meshes.slice(character.model.meshes.length);
    const meshes = added.map(({ node }) => doc.model.skeleton.names[node]);
    const notices = doc.model.notices.filter((notice) => !character.model.notices.includes(notice));
    return {
      doc: { ...doc, rig: withShown(doc.rig, meshes) },
      meshes,
      ownNames: garment.meshes.map(({ node }) => garment.file.model.skeleton.names[node]),
      notes: [...notes, ...notices],
    };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(`Cannot add ${garment.file.model.name} to ${name}: ${error.message}`);
  }
}

/** Only meshes that were added can be removed, since anything in the character's own file may refer to its own. */
export async function removeGarments(doc: Document, meshes: readonly string[]): Promise<Document> {
  const { model } = doc;
  const garments = garmentsOf(model);
  const own = meshes.find((mesh) => !garments.has(mesh));
  if (own !== undefined)
    throw new InputError(`"${own}" was not added to ${model.name}, so it cannot be removed.`);
  const nodes = new Set(meshes.map((mesh) => model.skeleton.names.indexOf(mesh)));

  const places = new Int32Array(model.vertexCount).fill(-1);
  let next = 0;
  for (const { node, firstVertex, vertexCount } of model.parts)
    for (let i = 0; i < vertexCount && !nodes.has(node); i++) places[firstVertex + i] = next++;
  const renumbered = (map: WeightMap): WeightMap =>
    withValues(
      EMPTY_MAP,
      moved(map, (vertex) => places[vertex]),
    );
  const maps = new Map([...doc.maps].map(([name, map]) => [name, renumbered(map)]));

  const source = withoutGarments(doc.source, new Set([...nodes].map((node) => model.fileNodes[node])));
  const bare = await reopen(doc, source, maps);
  const rig = withoutSettingsOf(bare.rig, meshes);
  try {
    rigFromJson(rigToJson(rig), bare);
  } catch (error) {
    if (error instanceof InputError) throw new InputError(`The rig still needs that mesh: ${error.message}`);
    throw error;
  }
  return { ...bare, rig };
}

/** A map's values at their new places. A vertex whose place is negative is left out. */
function moved(map: WeightMap, placeOf: (vertex: number) => number): [vertex: number, value: number][] {
  const values: [number, number][] = [];
  forEachValue(map, (vertex, value) => {
    if (placeOf(vertex) >= 0) values.push([placeOf(vertex), value]);
  });
  return values;
}

function withoutSettingsOf(rig: Rig, meshes: readonly string[]): Rig {
  const changed = MESH_SETTINGS.filter((list) => rig[list].some(({ mesh }) => meshes.includes(mesh)));
  const lists = changed.map((list) => [list, rig[list].filter(({ mesh }) => !meshes.includes(mesh))]);
  return lists.length > 0 ? { ...rig, ...Object.fromEntries(lists) } : rig;
}

/** While anything is isolated, a new mesh would come in unseen. */
const withShown = (rig: Rig, meshes: readonly string[]): Rig =>
  rig.isolatedMeshes.length > 0
    ? { ...rig, isolatedMeshes: [...rig.isolatedMeshes, ...meshes.map((mesh) => ({ mesh }))] }
    : rig;
