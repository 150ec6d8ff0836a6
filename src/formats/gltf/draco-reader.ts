// glTF-Transform and the Draco decoder. The element fetches this only for a file that needs it.
import { GLB_BUFFER, Logger, WebIO, type TypedArray } from '@gltf-transform/core';
import { KHRDracoMeshCompression } from '@gltf-transform/extensions';
import createDecoder from 'draco3dgltf/draco_decoder_gltf_nodejs.js';
import type { Glb } from './glb.ts';

/** Gives the contents of all of a file's accessors, in order. */
export type DracoReader = (glb: Glb) => Promise<TypedArray[]>;

export async function createDracoReader(wasmUrl: string | undefined): Promise<DracoReader> {
  const decoder = await createDecoder(wasmUrl ? { locateFile: () => wasmUrl } : {});
  const io = new WebIO()
    .setLogger(new Logger(Logger.Verbosity.SILENT))
    .registerExtensions([KHRDracoMeshCompression])
    .registerDependencies({ 'draco3d.decoder': decoder });
  return async ({ json, bin }) => {
    const read = await io.readJSON({ json, resources: { [GLB_BUFFER]: bin as Uint8Array<ArrayBuffer> } });
    return read
      .getRoot()
      .listAccessors()
      .map((accessor) => accessor.getArray()!);
  };
}
