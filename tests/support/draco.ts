// Draco for tests: compressing a file, and decoding for three.js, whose own decoder needs a browser's workers.
import { NodeIO } from '@gltf-transform/core';
import { KHRDracoMeshCompression } from '@gltf-transform/extensions';
import { createDecoderModule, createEncoderModule } from 'draco3dgltf';
import { BufferAttribute, BufferGeometry } from 'three';

export async function compressWithDraco(bytes) {
  const io = new NodeIO()
    .registerExtensions([KHRDracoMeshCompression])
    .registerDependencies({ 'draco3d.encoder': await createEncoderModule() });
  const document = await io.readBinary(bytes);
  document.createExtension(KHRDracoMeshCompression).setRequired(true);
  return io.writeBinary(document);
}

async function decode(bytes, attributeIds) {
  const draco = await createDecoderModule();
  const decoder = new draco.Decoder();
  const mesh = new draco.Mesh();
  decoder.DecodeArrayToMesh(new Int8Array(bytes), bytes.byteLength, mesh);
  const geometry = new BufferGeometry();
  for (const [name, id] of Object.entries(attributeIds)) {
    const attribute = decoder.GetAttributeByUniqueId(mesh, id);
    const values = new draco.DracoFloat32Array();
    decoder.GetAttributeFloatForAllPoints(mesh, attribute, values);
    const array = Float32Array.from({ length: values.size() }, (_, i) => values.GetValue(i));
    geometry.setAttribute(name, new BufferAttribute(array, attribute.num_components()));
  }
  return geometry;
}

/** What `GLTFLoader` asks of a `DRACOLoader`. */
export const dracoLoader = {
  preload() {},
  decodeDracoFile: (bytes, onLoad, attributeIds, _types, _colorSpace, onError) =>
    decode(bytes, attributeIds).then(onLoad, onError),
};
