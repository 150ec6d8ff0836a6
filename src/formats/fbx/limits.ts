// A few bytes of FBX can stand for a great deal of data. Each such expansion is counted here before it is made.
// docs/fbx.md lists these limits.
import { InputError } from '../../model/input-error.ts';
import { MAX_FILE_BYTES } from '../importer.ts';

const MILLION = 1_000_000;

export const MAX_CLIP_SECONDS = MILLION;
export const MAX_CURVE_KEYS = 4 * MILLION;
export const MAX_ADDED_TO_TRACK = 250_000;
export const MAX_MESH_CORNERS = 6 * MILLION;
/** The time to triangulate a polygon grows with the square of its corner count. */
export const MAX_POLYGON_CORNERS = 10_000;
export const MAX_UV_SETS = 8;

const LIGHTER = 'Export a lighter model.';

/** A running total with a ceiling. */
export class Budget {
  #left: number;
  readonly #refusal: string;

  constructor(limit: number, refusal: string) {
    this.#left = limit;
    this.#refusal = refusal;
  }

  /** Throws, and spends nothing, if `amount` is more than is left. */
  spend(amount: number): void {
    if (!(amount <= this.#left)) throw new InputError(this.#refusal);
    this.#left -= amount;
  }
}

const millions = (count: number, what: string, advice = LIGHTER): Budget =>
  new Budget(count * MILLION, `it needs more than the limit of ${count} million ${what}. ${advice}`);

/** What one file may spend. */
export class Budgets {
  readonly fields = millions(20, 'records and fields');
  readonly unpackedBytes = new Budget(
    2 * MAX_FILE_BYTES,
    `it unpacks to more than the limit of 2 GB. ${LIGHTER}`,
  );
  /** Objects can share their children, so that a few connections are followed many times. */
  readonly connections = millions(20, 'connections');
  readonly corners = millions(30, 'polygon corners');
  readonly weights = millions(25, 'skin weights');
  /** Every vertex of a mesh has room for as many influences as its busiest. */
  readonly influences = millions(100, 'places for influences');
  readonly shapeOffsets = millions(50, 'blend-shape offsets');
  /** One for each blend shape of each primitive. */
  readonly morphTargets = millions(1, 'morph targets');
  /** Keys read, and numbers in the tracks that are made of them. */
  readonly clipNumbers = millions(200, 'numbers for clips', 'Export fewer or shorter clips.');
  readonly addedSamples = millions(4, 'samples between keys', 'Export fewer or shorter clips.');
}
