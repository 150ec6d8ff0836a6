// The package's entry point needs Node, and loads the encoder too. This file alone also runs in a worker.
declare module 'draco3dgltf/draco_decoder_gltf_nodejs.js' {
  export default function createDecoder(options: { locateFile?: () => string }): Promise<unknown>;
}
