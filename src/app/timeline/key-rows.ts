// The rows of the dope sheet.
import type { KeyTrack, Owner, Target } from '../../model/keys.ts';

/** Where a row has several tracks, their keys at one time are shown and handled as one. */
export interface KeyRow {
  readonly owner: Owner;
  readonly tracks: readonly KeyTrack[];
  /** Whether it bears the owner's name. The owner's other rows follow it. */
  readonly isHead: boolean;
  /** Only a row with one field has this. */
  readonly field?: string;
  /** Only the head of several fields has this. */
  readonly isFolded?: boolean;
}

export const ownerId = ({ owner, name }: Owner): string => `${owner} ${name}`;

const BY_NAME = new Intl.Collator('en', { numeric: true });

/**
 * In the order that they were first keyed, but for a constraint's fields, which go by name so that knots are in order.
 * `folded` holds the ids of the owners whose fields are put away.
 */
export function keyRowsOf(tracks: readonly KeyTrack[], folded: ReadonlySet<string>): KeyRow[] {
  const byOwner = new Map(tracks.map((track) => [ownerId(track), [] as KeyTrack[]]));
  for (const track of tracks) byOwner.get(ownerId(track))!.push(track);
  return [...byOwner].flatMap(([id, owned]): KeyRow[] => {
    const owner = { owner: owned[0].owner, name: owned[0].name };
    const fields = owned.map((track) => ({
      owner,
      tracks: [track],
      isHead: false,
      field: fieldLabel(track),
    }));
    if (owner.owner === 'constraint') fields.sort((a, b) => BY_NAME.compare(a.field, b.field));
    if (fields.length === 1) return [{ ...fields[0], isHead: true }];
    const isFolded = folded.has(id);
    return [{ owner, tracks: owned, isHead: true, isFolded }, ...(isFolded ? [] : fields)];
  });
}

/** As the inspector names them. */
const BONE_FIELDS: Partial<Record<string, string>> = {
  translation: 'Move',
  rotation: 'Rotate',
  scale: 'Scale',
};

/** "paths.0.knots.2.in" reads "Path 1 knot 3 in", and "effectors.leftWrist.pull" reads "Left wrist pull". */
export function fieldLabel({ owner, field }: Target): string {
  if (owner === 'bone') return BONE_FIELDS[field] ?? field;
  const words = field
    .replace(/^effectors\./, '')
    .replace(/reachT$/, 'reach')
    .replace(/reachR$/, 'reachRotation')
    .replaceAll(/s\.(\d+)/g, (_, index: string) => ` ${Number(index) + 1}`)
    .replaceAll('.', ' ')
    .replaceAll(/[A-Z][a-z]*/g, (word) => ` ${word.toLowerCase()}`);
  return words[0].toUpperCase() + words.slice(1);
}
