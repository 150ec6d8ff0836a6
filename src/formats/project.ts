// A project is an export with the extension SINEW_rig. docs/project-format.md describes it.
import * as z from 'zod/mini';
import type { Document, Model } from '../model/document.ts';
import { InputError } from '../model/input-error.ts';
import { countValues, forEachValue, withValues, EMPTY_MAP, type WeightMap } from '../model/weight-map.ts';
import { dataView, joinGlb, splitGlb, type Glb } from './gltf/glb.ts';
import { entry, extensionOf } from './gltf/lookup.ts';
import { describeChanges, changesSchema, revertChanges } from './gltf/changes.ts';
import { JointWriter } from './gltf/write-joints.ts';
import { writeSkins } from './gltf/write-skins.ts';
import { GlbWriter } from './gltf/writer.ts';
import { rigFromJson, rigToJson } from './rig-json.ts';
import { parseWith } from './schema.ts';

const EXTENSION = 'SINEW_rig';
const VERSION = 1;
/** A vertex number and a float. */
const VALUE_BYTES = 8;

const count = z.int().check(z.gte(0));
const projectSchema = z.strictObject({
  version: z.literal(VERSION),
  rig: z.unknown(),
  vertexCount: count,
  maps: z.array(z.strictObject({ name: z.string(), bufferView: z.optional(count) })),
  source: z.strictObject({ byteLength: count, changes: changesSchema }),
});

export function saveProject(doc: Document): Uint8Array {
  const source = splitGlb(doc.source);
  const writer = new GlbWriter(source);
  const { json } = writer;
  writeSkins(writer, new JointWriter(writer, doc), doc, { state: doc.rig.state });
  const maps = [...doc.maps].map(([name, map]) => ({
    name,
    bufferView: map.size > 0 ? writer.addView(encodeMap(map)) : undefined,
  }));
  json.extensionsUsed = [...(json.extensionsUsed ?? []), EXTENSION];
  writer.closeBuffer();
  const project: z.input<typeof projectSchema> = {
    version: VERSION,
    rig: rigToJson(doc.rig),
    vertexCount: doc.model.vertexCount,
    maps,
    source: { byteLength: source.bin.length, changes: describeChanges(source.json, json) },
  };
  json.extensions = { ...json.extensions, [EXTENSION]: project };
  return writer.finish();
}

export interface Unwrapped {
  /** The GLB that the artist first opened. */
  readonly source: Uint8Array;
  /** Puts the saved maps and rig on the document that was imported from `source`. */
  readonly restore: (doc: Document) => Document;
}

/** A GLB that is no project is its own source. */
export function unwrapProject(bytes: Uint8Array): Unwrapped {
  const glb = splitGlb(bytes);
  const stored = extensionOf<{ version?: unknown }>(glb.json, EXTENSION);
  if (!stored) return { source: bytes, restore: (doc) => doc };
  if (typeof stored.version === 'number' && stored.version > VERSION) {
    throw new InputError(
      `it holds ${EXTENSION} version ${stored.version}, and this Sinew reads up to version ${VERSION}. Update Sinew.`,
    );
  }
  const project = parseWith(projectSchema, stored, `its ${EXTENSION}`);
  const { [EXTENSION]: _, ...others } = glb.json.extensions!;
  const plain = { ...glb.json, extensions: Object.keys(others).length > 0 ? others : undefined };
  return {
    source: joinGlb(revertChanges(plain, project.source.changes), [
      glb.bin.subarray(0, project.source.byteLength),
    ]),
    restore(doc) {
      const { model } = doc;
      if (model.vertexCount !== project.vertexCount) throw mismatch();
      const maps = new Map(
        project.maps.map(({ name, bufferView }) => [name, decodeMap(glb, bufferView, model)]),
      );
      return { ...doc, maps, rig: rigFromJson(project.rig, doc) };
    },
  };
}

const mismatch = (): InputError =>
  new InputError(`the maps in its ${EXTENSION} do not fit its mesh. Open the copy that Sinew saved.`);

function encodeMap(map: WeightMap): Uint8Array {
  const bytes = new Uint8Array(countValues(map) * VALUE_BYTES);
  const view = dataView(bytes);
  let at = 0;
  forEachValue(map, (vertex, value) => {
    view.setUint32(at, vertex, true);
    view.setFloat32(at + 4, value, true);
    at += VALUE_BYTES;
  });
  return bytes;
}

function decodeMap({ json, bin }: Glb, bufferView: number | undefined, model: Model): WeightMap {
  if (bufferView === undefined) return EMPTY_MAP;
  const { byteOffset = 0, byteLength } = entry(json.bufferViews, bufferView, 'buffer view');
  if (byteOffset + byteLength > bin.length || byteLength % VALUE_BYTES !== 0) throw mismatch();
  const view = dataView(bin.subarray(byteOffset, byteOffset + byteLength));
  function* values(): Generator<[number, number]> {
    for (let at = 0; at < byteLength; at += VALUE_BYTES) {
      const [vertex, value] = [view.getUint32(at, true), view.getFloat32(at + 4, true)];
      if (vertex >= model.vertexCount || !Number.isFinite(value)) throw mismatch();
      yield [vertex, value];
    }
  }
  return withValues(EMPTY_MAP, values());
}
