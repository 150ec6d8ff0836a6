// What a report holds about one file. It is plain data, so the file itself need not be kept.
import type { Moment } from '../../evaluate/evaluate.ts';
import type { JointRow } from '../../formats/share/review.ts';
import { clipsOf } from '../../model/clips.ts';
import type { Document } from '../../model/document.ts';
import { hidesAnything } from '../../model/mesh/visibility.ts';
import { ignoreProgress, progressBetween, type OnProgress } from '../../model/progress.ts';
import { bonesOf } from '../../model/skeleton/bones.ts';
import type { EngineSettings } from '../../weights/engine-weights.ts';
import { engineSkinning, plainPane } from '../../weights/pane.ts';
import { CHECKS, titleOf } from '../checks.ts';
import type { CheckId, Finding, Severity } from '../finding.ts';
import type { Inspection, Searched } from '../inspect.ts';
import { jointTable } from '../joint-table.ts';
import { nameOfRepair, repairsFor } from '../offers.ts';
import type { Ranking, WorstSpot } from '../search/search.ts';
import { Photographer, type Pictures, type Place } from './picture.ts';

/** How many findings get pictures, and how many of each measure's worst poses. */
const PICTURED_FINDINGS = 20;
const PICTURED_SPOTS = 2;
/** The share of the progress that the table of joints takes. Pictures take the rest. */
const TABLE_SHARE = 0.6;
const BIND: Moment = { source: 'bind', time: 0 };

export interface FindingEntry {
  readonly check: CheckId;
  readonly severity: Severity;
  readonly title: string;
  readonly message: string;
  readonly repair?: string;
  readonly pictures?: Pictures;
}

export interface SpotEntry {
  readonly measure: Ranking;
  readonly cause: string;
  readonly when: string;
  readonly pictures?: Pictures;
}

export interface Dossier extends Omit<Searched, 'spots'> {
  readonly file: string;
  readonly counts: Readonly<Record<'vertices' | 'meshes' | 'bones' | 'clips', number>>;
  readonly engine: EngineSettings;
  readonly hidesMeshes: boolean;
  /** What the file holds that could not be shown. */
  readonly notices: readonly string[];
  readonly findings: readonly FindingEntry[];
  readonly spots: readonly SpotEntry[];
  /** `before` is the skin, and `after` its export. */
  readonly joints: readonly JointRow[];
}

/** A file that could not be read. */
export interface Unread {
  readonly file: string;
  readonly error: string;
}

export function compileDossier(
  doc: Document,
  engine: EngineSettings,
  { findings, searched }: Required<Inspection>,
  onProgress: OnProgress = ignoreProgress,
): Dossier {
  const { model } = doc;
  const exported = { ...engineSkinning(engine), doc };
  const joints = jointTable(
    plainPane(doc, engine.state),
    exported,
    progressBetween(onProgress, 0, TABLE_SHARE),
  );

  const { spots } = searched;
  const places = new Map<Finding | WorstSpot, Place>();
  for (const finding of findings.filter(isWorthPictures).slice(0, PICTURED_FINDINGS))
    places.set(finding, placeOfFinding(doc, finding));
  for (const spot of spots.filter(({ measure }, i) => spots[i - PICTURED_SPOTS]?.measure !== measure))
    places.set(spot, placeOfSpot(spot));
  const pictures = photograph(doc, engine, places, progressBetween(onProgress, TABLE_SHARE, 1));

  return {
    ...searched,
    file: model.name,
    counts: {
      vertices: model.vertexCount,
      meshes: new Set(model.parts.map(({ node }) => node)).size,
      bones: bonesOf(doc).all.length,
      clips: clipsOf(doc).length,
    },
    engine: { ...engine, fitted: undefined },
    hidesMeshes: hidesAnything(doc),
    notices: model.notices,
    findings: findings.map((finding) => ({
      check: finding.check,
      severity: finding.severity,
      title: titleOf(finding),
      message: finding.message,
      repair: CHECKS[finding.check].fix?.label ?? repairsFor(finding).map(nameOfRepair).at(0),
      pictures: pictures.get(finding),
    })),
    spots: spots.map((spot) => ({ ...spot, pictures: pictures.get(spot) })),
    joints,
  };
}

const isWorthPictures = ({ severity, vertices }: Finding): boolean =>
  severity !== 'info' && vertices.length > 0;

function placeOfFinding(doc: Document, { check, vertices, bones, pose }: Finding): Place {
  const bone = check === 'stray' ? bonesOf(doc).byName.get(bones[0]) : undefined;
  if (!pose) return { moment: BIND, vertices, bone };
  const worst = Uint32Array.from(new Set([pose.vertex, ...pose.edges]));
  return { moment: pose.moment, vertices: worst, side: pose.side, edges: pose.edges };
}

const placeOfSpot = ({ moment, vertex, other, sight }: WorstSpot): Place => ({
  moment,
  vertices: [...new Set([vertex, other])],
  ...sight,
});

function photograph<Key>(
  doc: Document,
  { state }: EngineSettings,
  places: ReadonlyMap<Key, Place>,
  onProgress: OnProgress,
): Map<Key, Pictures> {
  const pictures = new Map<Key, Pictures>();
  if (places.size === 0) return pictures;
  const photographer = new Photographer(doc, state);
  for (const [key, place] of places) {
    pictures.set(key, photographer.picture(place));
    onProgress(pictures.size / places.size);
  }
  return pictures;
}
