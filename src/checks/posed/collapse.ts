// A joint that goes thin, because blending averages bones that have turned far apart.
import { vec3d } from 'wgpu-matrix';
import { correctiveJointsOf } from '../../constraints/kinds.ts';
import type { Moment } from '../../evaluate/evaluate.ts';
import { DEGREE } from '../../math/scalar.ts';
import { bonePairsOf } from '../../model/mesh/mirror-pairs.ts';
import { bonesOf, type Bone } from '../../model/skeleton/bones.ts';
import type { Pose } from '../../model/skeleton/pose.ts';
import { isWithin, skeletonOf } from '../../model/skeleton/skeleton.ts';
import type { JointsRequest } from '../../solvers/joints/request.ts';
import { plainPane } from '../../weights/pane.ts';
import { Skinner } from '../../weights/skin.ts';
import type { OfferedRepair } from '../finding.ts';
import { collapseCause, describeLoss, opposedJoints, turnBetween } from '../search/causes.ts';
import { gap } from '../search/measures.ts';
import type { Cover } from './covers.ts';
import {
  around,
  meshNameAt,
  type Described,
  type Fault,
  type Group,
  type PosedCheck,
  type ReportFault,
} from './posed-check.ts';
import type { PosedSkin } from './posed-skin.ts';

/** The share of its volume that a point must lose. An even blend of two bones does at 101°. */
export const COLLAPSED = 0.6;
/** As shares of the model's size: how far it must sink, which a knuckle never does, and how far a repair reaches. */
const SMALLEST_DENT = 0.005;
const MARGIN = 0.02;
/** A bend or a twist of more than this has a share in a collapse. */
const NOTABLE_TURN = 60 * DEGREE;

/** Where two bones have turned apart. Corrective joints stand for the bones that they correct. */
interface Site {
  /** The one farther from the root. */
  readonly bone: Bone;
  /** Undefined if the other is not above it. */
  readonly above?: Bone;
  /** In radians. */
  readonly bend: number;
  readonly twist: number;
  readonly hasHalfAngle: boolean;
}

export class Collapse implements PosedCheck {
  readonly #skin: PosedSkin;
  /** The seam leaders that can be seen, and that more than one bone moves. */
  readonly #blended: Uint32Array;
  /** Dual quaternions lose no volume, so they say where a vertex should be. */
  readonly #full: Skinner;

  constructor(skin: PosedSkin, covers: readonly Cover[]) {
    const covered = new Set(covers.map(({ vertex }) => vertex));
    this.#skin = skin;
    this.#blended = Uint32Array.from(skin.volumes.keys()).filter(
      (vertex) => skin.isShown(vertex) && !covered.has(vertex) && skin.weightsOf(vertex).length > 1,
    );
    this.#full = new Skinner({ ...plainPane(skin.doc, skin.state), blending: 'dq' });
  }

  look(_: Moment, known: Float32Array, report: ReportFault): void {
    const skin = this.#skin;
    let isPosed = false;
    for (const vertex of this.#blended) {
      const loss = 1 - skin.volumes[vertex];
      if (!(loss >= COLLAPSED && loss > known[vertex])) continue;
      if (!isPosed) this.#full.setPose(skin.pose, false);
      isPosed = true;
      const dent = gap(this.#full.skin(vertex), 0, skin.positions, vertex) / skin.growthAt(vertex);
      if (dent >= SMALLEST_DENT * skin.size) report(vertex, loss, vertex);
    }
  }

  /** Both sides share a title. */
  titleOf({ vertex }: Fault, pose: Pose): string {
    const { doc } = this.#skin;
    const site = this.#siteOf(vertex, pose);
    if (!site) return `Collapse in ${meshNameAt(doc, vertex)}`;
    const { node } = site.bone;
    const nodes = [...new Set([node, bonePairsOf(doc)[node]])]
      .filter((one) => one >= 0)
      .sort((a, b) => a - b);
    const names = nodes.map((one) => skeletonOf(doc).names[one]);
    return `Collapse at ${names.length > 1 ? withoutSide(names[0], names[1]) : names[0]}`;
  }

  describe({ faults, extent, when }: Group): Described {
    const skin = this.#skin;
    const { doc, pose } = skin;
    const [{ vertex, value }] = faults;
    const site = this.#siteOf(vertex, pose);
    const figure = describeLoss(value).toLowerCase();
    const cause = collapseCause({ doc, pose, own: skin.weightsOf(vertex) });
    return {
      message: `The surface caves in at ${extent}. The worst ${value > 1 ? 'is' : 'has'} ${figure}, where ${cause}: ${when}.`,
      figure,
      meshes: [...new Set(faults.map((fault) => meshNameAt(doc, fault.vertex)))],
      bones: site ? [site.bone.name] : [],
      repairs: site?.above
        ? jointsFor(site, site.above)
        : [{ solver: 'bind', vertices: around(doc, faults, MARGIN * skin.size) }],
    };
  }

  #siteOf(vertex: number, pose: Pose): Site | undefined {
    const { doc } = this.#skin;
    const { byName, byNode } = bonesOf(doc);
    const joints = opposedJoints({ doc, pose, own: this.#skin.weightsOf(vertex) });
    const sources = new Map(correctiveJointsOf(doc).map((one) => [one.joint, one.sources]));
    const standFor = joints
      .flatMap((joint) => byNode.get(joint)?.name ?? [])
      .map((name) => sources.get(name) ?? [name]);
    const bones = [...new Set(standFor.flat())]
      .map((name) => byName.get(name)!)
      .sort((a, b) => b.node - a.node);
    if (bones.length === 0) return undefined;
    const [bone, other] = bones;
    const turn = turnBetween({ doc, pose }, joints[0], joints[1]);
    const along = vec3d.normalize(vec3d.subtract(bone.tail, bone.head));
    const [sine, cosine] = [Math.abs(vec3d.dot(along, turn)), Math.abs(turn[3])];
    return {
      bone,
      above: other && isWithin(skeletonOf(doc), other.node, bone.node) ? byNode.get(bone.parent) : undefined,
      bend: 2 * Math.acos(Math.min(Math.hypot(sine, cosine), 1)),
      twist: 2 * Math.atan2(sine, cosine),
      hasHalfAngle: standFor.some((names) => names.length > 1),
    };
  }
}

/** A twist is spread along the longer of the two bones: the forearm for a wrist, and the upper arm for a shoulder. */
function jointsFor({ bone, bend, twist, hasHalfAngle }: Site, above: Bone): OfferedRepair[] {
  const request: JointsRequest = {
    ...(bend > NOTABLE_TURN && !hasHalfAngle && { halfAngle: [bone.name] }),
    ...(twist > NOTABLE_TURN &&
      (above.length > bone.length ? { twist: [above.name] } : { rootTwist: [bone.name] })),
  };
  return Object.keys(request).length > 0 ? [{ solver: 'joints', request }] : [];
}

/** What the names of two partners have in common, such as "forearm" for "forearm.L" and "forearm.R". */
function withoutSide(a: string, b: string): string {
  const wordsOf = (name: string): string[] => name.split(/(?<=[a-z])(?=[A-Z])|(?<=[\W_])|(?=[\W_])/u);
  const others = wordsOf(b);
  const shared = wordsOf(a)
    .filter((word, i) => word === others[i])
    .join('');
  return (
    shared.replaceAll(/^[\s._-]+|[\s._-]+$/gu, '').replaceAll(/([\s._-])[\s._-]+/gu, '$1') || `${a} and ${b}`
  );
}
