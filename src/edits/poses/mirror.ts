// The mirror image of a copied pose, with its goals, paths and effectors.
import { mat4d, quatd, vec3d } from 'wgpu-matrix';
import { EFFECTORS, type Body, type EffectorName } from '../../constraints/body/settings.ts';
import { isCorrective, kindOf } from '../../constraints/kinds.ts';
import type { PathConstraint } from '../../constraints/path/settings.ts';
import { spaceOf } from '../../constraints/space.ts';
import { IDENTITY } from '../../math/affine.ts';
import { fromDegrees, rotationOf, toDegrees } from '../../math/rotation.ts';
import { toTriple, type Mat4, type Triple } from '../../math/types.ts';
import type { Document } from '../../model/document.ts';
import { mirroredNames } from '../../model/mesh/mirror-pairs.ts';
import {
  mirrorPlaneOf,
  normalOf,
  reflect,
  reflectAngles,
  reflectAxis,
  type Plane,
} from '../../model/mesh/mirror-plane.ts';
import type { Constraint } from '../../model/rig.ts';
import type { Pose } from '../../model/skeleton/pose.ts';
import { headOf, skeletonOf } from '../../model/skeleton/skeleton.ts';
import { nodesPosedBy, type CopiedPose } from './copy.ts';
import { mirrorBones, nodePairsOf } from './mirror-bones.ts';

export interface MirroredPose extends CopiedPose {
  /** The nodes of constraints that lie in the middle. Those are their own images, so their result needs no check. */
  readonly settled: ReadonlySet<number>;
}

/** `copied` must be on the document's own skeleton. */
export function mirrorPose(doc: Document, copied: CopiedPose): MirroredPose {
  const pairs = nodePairsOf(doc);
  const plane = mirrorPlaneOf(doc);
  const posing = doc.rig.constraints.filter((one) => !isCorrective(one));
  const constraints: Constraint[] = [];
  const middle = new Set<number>();
  const sided = new Set<number>();
  for (const constraint of posing) {
    const partner = partnerOf(doc, pairs, constraint, posing);
    const source = copied.constraints.find(({ name }) => name === (partner ?? constraint).name);
    const nodes = nodesPosedBy(doc, constraint);
    const isCopied = source?.kind === constraint.kind;
    for (const node of nodes) (isCopied && partner === constraint ? middle : sided).add(node);
    if (!isCopied) continue;
    const carrier = carrierMotion(doc, pairs, copied.solved, nodes[0]);
    if (partner) constraints.push({ ...imageOf(source, plane, carrier), name: constraint.name });
    else if (nodes.every((node) => pairs[node] < 0)) constraints.push(source);
  }
  return {
    skeleton: copied.skeleton,
    unsolved: mirrorBones(doc, pairs, copied.unsolved),
    solved: mirrorBones(doc, pairs, copied.solved),
    constraints,
    settled: new Set([...middle].filter((node) => !sided.has(node))),
  };
}

/** The constraint of the same kind on the partners of this one's bones. One in the middle is its own. */
function partnerOf(
  doc: Document,
  pairs: Int32Array,
  constraint: Constraint,
  all: readonly Constraint[],
): Constraint | undefined {
  if (constraint.kind === 'body') return constraint;
  const own = nodesPosedBy(doc, constraint);
  const images = own.map((node) => pairs[node]);
  // A spine or a tail may have bones that lie too far off the plane to count as their own partners.
  const isCentral = images.every((image, i) => image < 0 || image === own[i]);
  if (isCentral) return images.some((image) => image >= 0) ? constraint : undefined;
  return all.find(
    (other) => other.kind === constraint.kind && nodesPosedBy(doc, other).join() === images.join(),
  );
}

/** How whatever carries the paired bones above `node` has moved since the bind pose. It takes the plane along. */
function carrierMotion(doc: Document, pairs: Int32Array, pose: Pose, node: number): Mat4 {
  const skeleton = skeletonOf(doc);
  let top = node;
  for (let above = node; above >= 0; above = skeleton.parents[above]) if (pairs[above] >= 0) top = above;
  const carrier = skeleton.parents[top];
  return carrier < 0
    ? IDENTITY
    : mat4d.translate(spaceOf(skeleton, pose, carrier), vec3d.negate(headOf(skeleton, carrier)));
}

function carried(plane: Plane, carrier: Mat4): Plane {
  const bindNormal = normalOf(plane);
  const normal = toTriple(vec3d.normalize(vec3d.transformMat4Upper3x3(bindNormal, carrier)));
  const point = vec3d.transformMat4(vec3d.scale(bindNormal, plane.offset), carrier);
  return { axis: plane.axis, normal, offset: vec3d.dot(normal, point) };
}

/** Full body, and a path without a parent, are given in the world. */
function imageOf(constraint: Constraint, plane: Plane, carrier: Mat4): Constraint {
  if (constraint.kind === 'body') return mirrorBody(constraint as Body, plane, carrier);
  const isInWorld = constraint.kind === 'path' && (constraint as PathConstraint).parent === null;
  return kindOf(constraint).mirror?.(constraint, isInWorld ? carried(plane, carrier) : plane) ?? constraint;
}

function mirrorBody(body: Body, plane: Plane, carrier: Mat4): Body {
  const carrierTurn = rotationOf(carrier);
  const mirrorTurn = (angles: Triple): Triple => {
    const turn = quatd.multiply(quatd.conjugate(carrierTurn), fromDegrees(angles));
    const image = quatd.multiply(carrierTurn, [...reflectAxis(plane, turn), turn[3]]);
    return toDegrees(image, reflectAngles(plane, angles));
  };
  const effectors = { ...body.effectors };
  for (const name of EFFECTORS) {
    const other = body.effectors[(mirroredNames(name)[0] as EffectorName | undefined) ?? name];
    effectors[name] = {
      ...other,
      position: other.position && reflect(carried(plane, carrier), other.position),
      rotation: other.rotation && mirrorTurn(other.rotation),
    };
  }
  const { left, right } = body.handPullHips;
  return { ...body, effectors, handPullHips: { left: right, right: left } };
}
