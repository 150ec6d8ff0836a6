// Files that hold less than they stand for.
import { MeshoptEncoder } from 'meshoptimizer/encoder';
import { joinGlb, splitGlb } from '../../src/formats/gltf/glb.ts';
import { GlbWriter } from '../../src/formats/gltf/writer.ts';

export const MESHOPT = 'EXT_meshopt_compression';

/** Stores a VEC3 accessor of `count` elements, with `values` at `indices` and zeros elsewhere. */
export function addSparse(writer, count, indices, values, more = {}) {
  const sparse = {
    count: indices.length,
    indices: { bufferView: writer.addView(Uint32Array.from(indices)), componentType: 5125 },
    values: { bufferView: writer.addView(Float32Array.from(values)) },
  };
  return writer.json.accessors.push({ type: 'VEC3', componentType: 5126, count, sparse, ...more }) - 1;
}

/** A `.gltf` and its side files, with the first mesh's positions compressed. Buffer 0 is the fallback. */
export async function withMeshopt(bytes) {
  await MeshoptEncoder.ready;
  const source = splitGlb(bytes);
  const writer = new GlbWriter(source);
  const { bufferView, count } =
    writer.json.accessors[writer.json.meshes[0].primitives[0].attributes.POSITION];
  const view = writer.json.bufferViews[bufferView];
  const plain = source.bin.slice(view.byteOffset, view.byteOffset + view.byteLength);
  const packed = MeshoptEncoder.encodeGltfBuffer(plain, count, 12, 'ATTRIBUTES');
  const range = { buffer: 1, byteOffset: writer.addBytes(packed), byteLength: packed.length };
  for (const other of writer.json.bufferViews) other.buffer = 1;
  const extensions = { [MESHOPT]: { ...range, count, byteStride: 12, mode: 'ATTRIBUTES' } };
  Object.assign(view, { buffer: 0, byteOffset: 0, extensions });
  const { json, bin } = splitGlb(writer.finish());
  json.extensionsUsed = [MESHOPT];
  json.buffers = [
    { uri: 'fallback.bin', byteLength: plain.length, extensions: { [MESHOPT]: { fallback: true } } },
    { uri: 'data.bin', byteLength: bin.length },
  ];
  return { json, files: { 'fallback.bin': plain, 'data.bin': bin } };
}

/** The same GLB, after `change` has edited its JSON. */
export function withJson(bytes, change) {
  const { json, bin } = splitGlb(bytes);
  change(json);
  return joinGlb(json, [bin]);
}
