import { Evaluator, type Moment } from '../evaluate/evaluate.ts';
import type { PoseOf } from '../gpu/frame.ts';
import { derived } from '../model/derived.ts';
import type { Document } from '../model/document.ts';

const evaluatorOf = derived((doc: Document) => new Evaluator(doc));

/** Maps have no say in a pose. */
const poseAlike = (a: Document, b: Document): boolean =>
  a.rig === b.rig && a.clips === b.clips && a.model === b.model;

/** A moment of one document as another has it: in the clip of the same name, or else in the default pose. */
function momentIn(other: Document, doc: Document, moment: Moment): Moment {
  const { source } = moment;
  if (typeof source !== 'number' || other.clips === doc.clips) return moment;
  const clip = other.clips.findIndex(({ name }) => name === doc.clips[source].name);
  return { ...moment, source: clip < 0 ? 'default' : clip };
}

/** Poses the documents of a picture at one moment. Each plays its own rig. */
export class Poses {
  #working: Evaluator | undefined;
  #moment: Moment = { source: 'default', time: 0 };

  /** Poses the document that is being worked on. The next call overwrites the result. */
  evaluate(doc: Document, moment: Moment): Evaluator {
    if (!this.#working || !poseAlike(this.#working.doc, doc)) this.#working = new Evaluator(doc);
    this.#moment = moment;
    this.#working.atMoment(moment);
    return this.#working;
  }

  /** At the moment last evaluated. */
  readonly poseOf: PoseOf = (doc) => {
    const working = this.#working!;
    if (poseAlike(working.doc, doc)) return working.pose;
    return evaluatorOf(doc).atMoment(momentIn(doc, working.doc, this.#moment));
  };
}
