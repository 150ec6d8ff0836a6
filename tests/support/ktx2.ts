// KTX2 files made of UASTC blocks of one colour each, which need no encoder.
import { packGltf } from '../../src/formats/gltf/pack.ts';
import { texturedLimb } from './textured-limb.ts';

const IDENTIFIER = [0xab, ...Buffer.from('KTX 20'), 0xbb, 0x0d, 0x0a, 0x1a, 0x0a];
/** One basic block: UASTC, sRGB, 4 × 4 texels in 16 bytes, and one sample of RGBA. */
const DESCRIPTOR = [
  44,
  0,
  2 | (40 << 16),
  166 | (1 << 8) | (2 << 16),
  3 | (3 << 8),
  16,
  0,
  (127 << 16) | (3 << 24),
  0,
  0,
  -1,
];
const SOLID_MODE = 0x17n;

/** `colorAt(column, row, level)` gives a block's four bytes. */
export function ktx2Of({ width, height, levels = 1 }, colorAt) {
  const descriptorAt = 80 + 24 * levels;
  const blocksIn = (side, level) => Math.ceil((side >> level || 1) / 4);
  const [index, data] = [[], []];
  let at = 16 * Math.ceil((descriptorAt + 44) / 16);
  const head = Buffer.alloc(at);
  for (let level = 0; level < levels; level++) {
    const [columns, rows] = [blocksIn(width, level), blocksIn(height, level)];
    const blocks = Buffer.alloc(16 * columns * rows);
    for (let i = 0; i < columns * rows; i++) {
      const color = Buffer.from(colorAt(i % columns, Math.floor(i / columns), level)).readUInt32LE();
      blocks.writeBigUInt64LE(SOLID_MODE | (BigInt(color) << 5n), 16 * i);
    }
    index.push(at, 0, blocks.length, 0, blocks.length, 0);
    data.push(blocks);
    at += blocks.length;
  }
  const header = [0, 1, width, height, 0, 0, 1, levels, 0, descriptorAt, 44, 0, 0, 0, 0, 0, 0];
  head.set(IDENTIFIER);
  head.set(new Uint8Array(Uint32Array.from([...header, ...index, ...DESCRIPTOR]).buffer), 12);
  return new Uint8Array(Buffer.concat([head, ...data]));
}

/** The limb as one GLB, with `ktx2` as its texture. */
export const ktx2Limb = (ktx2) => packGltf(texturedLimb('skin.ktx2'), { readSide: async () => ktx2 });
