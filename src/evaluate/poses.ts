import { clipsOf } from '../model/clips.ts';
import { derived } from '../model/derived.ts';
import type { Document, Skeleton } from '../model/document.ts';
import type { OtherFile } from '../model/other-file.ts';
import type { Pose } from '../model/skeleton/pose.ts';
import { skeletonOf } from '../model/skeleton/skeleton.ts';
import { Evaluator, type Moment } from './evaluate.ts';
import { Follower } from './follower.ts';

/** Gives the pose on show for any document of a picture. */
export type PoseOf = (doc: Document) => Pose;

const evaluatorOf = derived((doc: Document) => new Evaluator(doc));
const followerOf = derived((other: OtherFile, leader: Skeleton) => new Follower(other, leader));

/** Maps have no say in a pose. */
const poseAlike = (a: Document, b: Document): boolean =>
  a.rig === b.rig && a.clips === b.clips && a.model === b.model;

/** A moment of one document as another has it: in the clip of the same name, or else in the default pose. */
function momentIn(other: Document, doc: Document, moment: Moment): Moment {
  const { source } = moment;
  if (typeof source !== 'number' || clipsOf(other) === clipsOf(doc)) return moment;
  const clip = clipsOf(other).findIndex(({ name }) => name === clipsOf(doc)[source].name);
  return { ...moment, source: clip < 0 ? 'default' : clip };
}

/** Poses the documents of a picture at one moment. Each plays its own rig, but another file follows the working one. */
export class Poses {
  #working: Evaluator | undefined;
  #other: OtherFile | undefined;
  #moment: Moment = { source: 'default', time: 0 };

  /** Poses the document that is being worked on. The next call overwrites the result. */
  evaluate(doc: Document, moment: Moment, other?: OtherFile): Evaluator {
    // The sweep takes in a bone once it has weight.
    const isStale = moment.source === 'sweep' && this.#working?.doc.maps !== doc.maps;
    if (!this.#working || isStale || !poseAlike(this.#working.doc, doc)) this.#working = new Evaluator(doc);
    this.#moment = moment;
    this.#other = other;
    this.#working.atMoment(moment);
    return this.#working;
  }

  /** At the moment last evaluated. */
  readonly poseOf: PoseOf = (doc) => {
    const working = this.#working!;
    if (poseAlike(working.doc, doc)) return working.pose;
    if (doc.model === this.#other?.doc.model)
      return followerOf(this.#other, skeletonOf(working.doc)).follow(working.pose);
    return evaluatorOf(doc).atMoment(momentIn(doc, working.doc, this.#moment));
  };
}
