// Turns accessors into arrays. glTF-Transform undoes interleaving, sparse storage, Draco and meshopt.
import { GLB_BUFFER, Logger, WebIO, type Accessor, type GLTF, type TypedArray } from '@gltf-transform/core';
import { EXTMeshoptCompression, KHRDracoMeshCompression } from '@gltf-transform/extensions';
import { messageOf } from '../../model/input-error.ts';
import { MAX_FILE_BYTES, type OpenOptions } from '../importer.ts';
import type { Glb, Gltf } from './glb.ts';
import { damaged, entry, extensionOf, requireFinite } from './lookup.ts';
import { compressedRange } from './pack.ts';
import { COMPONENTS } from './writer.ts';

export const DRACO = KHRDracoMeshCompression.EXTENSION_NAME;
const MESHOPT = EXTMeshoptCompression.EXTENSION_NAME;

/** By component type: bytes, and the integer that a normalized accessor maps to 1. */
const COMPONENT_TYPES: Record<number, { bytes: number; one: number }> = {
  5120: { bytes: 1, one: 127 },
  5121: { bytes: 1, one: 255 },
  5122: { bytes: 2, one: 32767 },
  5123: { bytes: 2, one: 65535 },
  5125: { bytes: 4, one: 2 ** 32 - 1 },
  5126: { bytes: 4, one: 1 },
};

export class Accessors {
  readonly #list: readonly Accessor[];

  constructor(list: readonly Accessor[]) {
    this.#list = list;
  }

  count(index: number): number {
    return this.#at(index).getCount();
  }

  elementSize(index: number): number {
    return this.#at(index).getElementSize();
  }

  /** As stored. */
  raw(index: number): TypedArray {
    return this.#at(index).getArray() ?? new Float32Array();
  }

  /** Finite floats. With `length`, there must be that many. `what` names them in an error. */
  floats(index: number, what: string, length?: number, normalized = false): Float32Array {
    const accessor = this.#at(index);
    const raw = this.raw(index);
    if (length !== undefined && raw.length !== length) {
      throw damaged(`${what} has ${raw.length} numbers where ${length} belong`);
    }
    if (raw instanceof Float32Array) return requireFinite(raw, what);
    const floats = new Float32Array(raw);
    if (normalized || accessor.getNormalized()) {
      const { one } = COMPONENT_TYPES[accessor.getComponentType()];
      for (let i = 0; i < floats.length; i++) floats[i] = Math.max(raw[i] / one, -1);
    }
    return floats;
  }

  #at(index: number): Accessor {
    return entry(this.#list, index, 'accessor');
  }
}

export async function decodeAccessors({ json, bin }: Glb, options: OpenOptions): Promise<Accessors> {
  checkRanges(json, bin.length);
  const bare = bareGeometry(json);
  const io = new WebIO().setLogger(new Logger(Logger.Verbosity.SILENT));
  io.registerExtensions([KHRDracoMeshCompression, EXTMeshoptCompression]);
  if (bare.extensionsUsed?.includes(DRACO)) {
    const { default: createDecoder } = await import('draco3dgltf/draco_decoder_gltf_nodejs.js');
    const { dracoWasmUrl } = options;
    const decoder = await createDecoder(dracoWasmUrl ? { locateFile: () => dracoWasmUrl } : {});
    io.registerDependencies({ 'draco3d.decoder': decoder });
  }
  if (bare.extensionsUsed?.includes(MESHOPT)) {
    const { MeshoptDecoder } = await import('meshoptimizer/decoder');
    await MeshoptDecoder.ready;
    io.registerDependencies({ 'meshopt.decoder': MeshoptDecoder });
  }
  try {
    const resources = { [GLB_BUFFER]: bin as Uint8Array<ArrayBuffer> };
    return new Accessors((await io.readJSON({ json: bare, resources })).getRoot().listAccessors());
  } catch (error) {
    throw damaged(`its geometry could not be decoded (${messageOf(error)})`);
  }
}

/** Only what decoding needs, so that nothing else in the file can make it fail. */
function bareGeometry(json: Gltf): Gltf {
  const bufferViews = json.bufferViews?.map((view) => {
    const range = compressedRange(view);
    return { ...view, extensions: range && { [MESHOPT]: range } };
  });
  const primitives = (json.meshes ?? [])
    .flatMap((mesh) => mesh.primitives ?? [])
    .filter((primitive) => extensionOf(primitive, DRACO))
    .map(({ attributes, indices, extensions }) => ({ attributes, indices, extensions }));
  const used = [primitives.length > 0 && DRACO, bufferViews?.some(compressedRange) && MESHOPT];
  return {
    asset: { version: '2.0' },
    extensionsUsed: used.filter((name) => typeof name === 'string'),
    extensionsRequired: used.filter((name) => typeof name === 'string'),
    buffers: json.buffers,
    bufferViews,
    accessors: json.accessors,
    meshes: [{ primitives }],
  };
}

/** The decoder trusts every offset and count, so they are held to the bytes before it allocates. */
function checkRanges(json: Gltf, binLength: number): void {
  const isCount = (value: number): boolean => Number.isInteger(value) && value >= 0;
  let decoded = 0;
  json.bufferViews?.forEach((view, i) => {
    const { buffer, byteOffset = 0, byteLength } = compressedRange(view) ?? view;
    if (buffer !== 0 || ![byteOffset, byteLength].every(isCount) || byteOffset + byteLength > binLength) {
      throw damaged(`buffer view ${i} lies outside the file's data`);
    }
    if (compressedRange(view)) decoded += view.byteLength;
  });
  json.accessors?.forEach((accessor, i) => {
    const { count, componentType, type, sparse } = accessor;
    const size = COMPONENT_TYPES[componentType]?.bytes * COMPONENTS[type];
    if (!size || !isCount(count)) throw damaged(`accessor ${i} has no valid type or count`);
    const check = (place: Partial<GLTF.IAccessorSparseValues>, elements: number, bytes: number): void => {
      if (place.bufferView === undefined) return;
      const { byteLength, byteStride = bytes } = entry(json.bufferViews, place.bufferView, 'buffer view');
      if (!((place.byteOffset ?? 0) + (elements - 1) * byteStride + bytes <= byteLength)) {
        throw damaged(`accessor ${i} claims ${elements} elements, more than its bytes can hold`);
      }
    };
    check(accessor, count, size);
    if (sparse) check(sparse.values, sparse.count, size);
    if (sparse) check(sparse.indices, sparse.count, COMPONENT_TYPES[sparse.indices.componentType]?.bytes);
    decoded += count * size;
  });
  if (decoded > 2 * MAX_FILE_BYTES) throw damaged('its accessors claim more than 2 GB once decoded');
}
