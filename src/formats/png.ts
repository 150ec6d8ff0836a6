// Writes a PNG without a canvas, which neither the command line nor a job has.
import { strToU8, zlibSync } from 'fflate';

const SIGNATURE = [0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a];
/** Eight bits a sample, RGB, and the only compression and filtering that there are, without interlacing. */
const FORMAT = [8, 2, 0, 0, 0];
/** The filter that stores each byte less the one above it. */
const UP_FILTER = 2;
const CRC_POLYNOMIAL = 0xedb88320;

const bigEndian = (value: number): number[] => [24, 16, 8, 0].map((shift) => (value >>> shift) & 0xff);

function crcOf(bytes: readonly number[]): number {
  let crc = -1;
  for (const byte of bytes) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? CRC_POLYNOMIAL : 0);
  }
  return ~crc;
}

function chunk(type: string, data: ArrayLike<number> & Iterable<number>): number[] {
  const body = [...strToU8(type), ...data];
  return [...bigEndian(data.length), ...body, ...bigEndian(crcOf(body))];
}

/** For small pictures. `pixels` has three bytes for each, row by row from the top. */
export function pngDataUrl(width: number, height: number, pixels: Uint8Array): string {
  const stride = 3 * width;
  const rows = new Uint8Array((stride + 1) * height);
  for (let y = 0, from = 0, to = 0; y < height; y++) {
    rows[to++] = UP_FILTER;
    for (let i = 0; i < stride; i++, from++) rows[to++] = pixels[from] - (y > 0 ? pixels[from - stride] : 0);
  }
  const bytes = [
    ...SIGNATURE,
    ...chunk('IHDR', [...bigEndian(width), ...bigEndian(height), ...FORMAT]),
    ...chunk('IDAT', zlibSync(rows)),
    ...chunk('IEND', []),
  ];
  return `data:image/png;base64,${btoa(bytes.map((byte) => String.fromCharCode(byte)).join(''))}`;
}
