// The poses and cameras that the artist has marked for a shared page, as plain data that the autosave can hold.
import { signal } from '@preact/signals';
import * as z from 'zod/mini';
import { isCorrective } from '../../constraints/kinds.ts';
import { describeMoment } from '../../evaluate/describe-moment.ts';
import { clipName, type Moment } from '../../evaluate/evaluate.ts';
import { parseRig, rigFromJson, rigToJson } from '../../formats/rig-json.ts';
import type { Bookmark, Viewpoint } from '../../formats/share/review.ts';
import { clipNameAfter, clipsOf } from '../../model/clips.ts';
import { sameCharacter, type Document } from '../../model/document.ts';
import { readPath } from '../../model/field-path.ts';
import type { KeyTrack } from '../../model/keys.ts';
import { InputError } from '../../model/input-error.ts';
import type { Rig } from '../../model/rig.ts';
import { findNode, skeletonOf } from '../../model/skeleton/skeleton.ts';
import { PROJECTIONS } from '../../viewport/camera.ts';
import { savedNameOf, savedNameSchema, sourceSavedAs } from '../saved-source.ts';

export const MAX_BOOKMARKS = 8;
const LONGEST_CAPTION = 200;

export const orbitSchema = z.object({
  target: z.tuple([z.number(), z.number(), z.number()]),
  yaw: z.number(),
  pitch: z.number(),
  distance: z.number(),
  projection: z.optional(z.enum(PROJECTIONS)),
});

export const markSchema = z.object({
  caption: z.string(),
  /** A clip goes by its name, which outlasts a reload. */
  source: z.union([z.object({ clip: z.string() }), savedNameSchema]),
  time: z.number(),
  shapes: z.array(z.tuple([z.string(), z.number()])),
  camera: z.extend(orbitSchema, { aspect: z.number() }),
  /** The rig's `pose`, its constraints other than the corrective ones, and the clip's `keys`, as in a rig file. */
  posing: z.unknown(),
});

export type Mark = z.output<typeof markSchema>;

export class Bookmarks {
  readonly marks = signal<readonly Mark[]>([]);

  /** Gives its caption. */
  add(doc: Document, moment: Moment, camera: Viewpoint): string {
    if (this.marks.value.length >= MAX_BOOKMARKS)
      throw new InputError(`A page has room for ${MAX_BOOKMARKS} bookmarks. Delete one under Share first.`);
    const { source, time, shapes } = moment;
    const mark: Mark = {
      caption: describeMoment(doc, moment),
      source: typeof source === 'number' ? { clip: clipsOf(doc)[source].name } : savedNameOf(source),
      time,
      shapes: [...(shapes ?? [])],
      camera: { ...camera, target: [...camera.target] },
      posing: {
        pose: Object.fromEntries(doc.rig.pose),
        constraints: doc.rig.constraints.filter((constraint) => !isCorrective(constraint)),
        keys: tracksAsSeen(doc, moment),
      },
    };
    this.marks.value = [...this.marks.value, mark];
    return mark.caption;
  }

  /** Spaces around the caption are dropped. */
  caption(index: number, typed: string): void {
    const caption = typed.trim();
    if (caption === '') throw new InputError('A bookmark needs a caption.');
    if (caption.length > LONGEST_CAPTION)
      throw new InputError(`A caption may have up to ${LONGEST_CAPTION} letters.`);
    this.marks.value = this.marks.value.with(index, { ...this.marks.value[index], caption });
  }

  /** Keeps each bookmark on its clip as that is renamed, or as a renaming is undone. */
  followClips(before: Document, after: Document): void {
    if (before.rig.clips === after.rig.clips || !sameCharacter(before.model, after.model)) return;
    this.marks.value = this.marks.peek().map((mark) => {
      if (typeof mark.source === 'string') return mark;
      return { ...mark, source: { clip: clipNameAfter(before, after, mark.source.clip) } };
    });
  }

  remove(index: number): void {
    this.marks.value = this.marks.value.toSpliced(index, 1);
  }
}

/** Throws, with its caption, if it needs a clip or a bone that `doc` no longer has. */
export function bookmarkIn(doc: Document, mark: Mark): Bookmark {
  try {
    return {
      caption: mark.caption,
      camera: mark.camera,
      moment: momentOf(doc, mark),
      rig: posedRig(doc, mark),
    };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(
      `The bookmark "${mark.caption}" no longer fits: ${error.message} Delete it, and make it again.`,
    );
  }
}

function momentOf(doc: Document, mark: Mark): Moment {
  const { source, time } = mark;
  const shapes = mark.shapes.length > 0 ? new Map(mark.shapes) : undefined;
  if (typeof source === 'string') return { source: sourceSavedAs(source), time, shapes };
  const clip = clipsOf(doc).findIndex(({ name }) => name === source.clip);
  if (clip < 0) throw new InputError(`the clip "${source.clip}" has gone.`);
  return { source: clip, time, shapes };
}

/** The tracks of the moment's clip. A change that waits for a key is kept as a constant. */
function tracksAsSeen(doc: Document, moment: Moment): KeyTrack[] {
  return doc.rig.keys
    .filter(({ clip }) => clip === clipName(doc, moment.source))
    .map(({ unkeyed, ...track }) =>
      unkeyed ? { ...track, constant: true, keys: [{ ...unkeyed, ease: 'smooth' }] } : track,
    );
}

/**
 * The present rig, with its corrective joints, and the bookmark's posing and other constraints. Its clip has the keys
 * that it had then, unless the bookmark is from a release that did not keep them.
 */
function posedRig(doc: Document, mark: Mark): Rig {
  const posing = parseRig(mark.posing);
  const pose = new Map([...posing.pose].filter(([name]) => findNode(skeletonOf(doc), name) !== undefined));
  const constraints = [...posing.constraints, ...doc.rig.constraints.filter(isCorrective)];
  const own = clipName(doc, momentOf(doc, mark).source);
  const hasKeys = readPath(mark.posing, 'keys') !== undefined;
  const fits = ({ owner, name, field }: KeyTrack): boolean =>
    owner === 'bone'
      ? findNode(skeletonOf(doc), name) !== undefined
      : readPath(
          constraints.find((one) => one.name === name),
          field,
        ) !== undefined;
  // The clip may have been renamed since.
  const kept = posing.keys.map((track) => ({ ...track, clip: own }));
  const keys = [...doc.rig.keys.filter(({ clip }) => !hasKeys || clip !== own), ...kept].filter(fits);
  const rig = { ...doc.rig, pose, constraints, keys };
  rigFromJson(rigToJson(rig), doc);
  return rig;
}
