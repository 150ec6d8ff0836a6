import { linear } from '../meshing/markings.ts';

/** Even the paws are well above a dark grey background, so the silhouette reads whole. */
export const PALETTE = {
  ginger: linear(0xe8762c),
  gold: linear(0xf7b565),
  rust: linear(0xb8481e),
  cocoa: linear(0x84432c),
  cream: linear(0xfff1dc),
  blush: linear(0xf9b9a0),
  teal: linear(0x22a7a8),
  ink: linear(0x24130f),
  glint: linear(0xa89490),
  wine: linear(0x4c1519),
  tongue: linear(0xf0787c),
  hazel: linear(0x5c2c12),
  amber: linear(0xdd9430),
  white: linear(0xffffff),
};
