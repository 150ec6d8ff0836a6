// Which joint of a chain is a knee or an elbow, and which way it bends.
import { mat4d, vec3d } from 'wgpu-matrix';
import { sampleClip } from '../../animation/sample.ts';
import { kneeOrElbowAxis } from '../../humanoid/anatomy.ts';
import { vectorInto } from '../../math/affine.ts';
import { angleBetween, toUnit } from '../../math/direction.ts';
import { DEGREE, lerp } from '../../math/scalar.ts';
import { toTriple, type Triple, type Vec3 } from '../../math/types.ts';
import type { Document } from '../../model/document.ts';
import { createPose, updateWorld } from '../../model/skeleton/pose.ts';
import { findNode, skeletonOf } from '../../model/skeleton/skeleton.ts';
import { spaceOf } from '../space.ts';
import type { ChainLayout, KneeLayout } from './posed-chain.ts';

interface KneeSetting {
  bone: string;
  axis: Triple;
}

/** An artist's hinge that is further than this from a person's is meant as something else, such as a bird's leg. */
const AGREES = 60 * DEGREE;
/** The way that a knee bends is looked for at this many moments, in each of this many clips. */
const MOMENTS = 6;
const CLIPS = 16;

/** The chain's own knee. Failing that, a chain of two bones that meet at a humanoid's knee or elbow has that one. */
export function kneeOf(
  chain: { knee: KneeSetting | null; hinge: Triple | null },
  doc: Document,
  { nodes, pivots }: ChainLayout,
): KneeLayout | undefined {
  // An animal's clips may twist the upper bone against the bind pose, so there the chain's root is the safer guide.
  const layoutAt = (pivot: number, axis: Vec3): KneeLayout => ({
    pivot,
    axis,
    carrier: kneeOrElbowAxis(doc, nodes[pivots[pivot]]) ? pivots[pivot] - 1 : -1,
  });
  if (chain.knee) {
    const pivot = pivots.indexOf(nodes.indexOf(findNode(skeletonOf(doc), chain.knee.bone)!));
    if (pivot > 0 && vec3d.length(chain.knee.axis) > 0) return layoutAt(pivot, chain.knee.axis);
  }
  const natural = pivots.length === 2 ? kneeOrElbowAxis(doc, nodes[pivots[1]]) : undefined;
  if (!natural) return undefined;
  // A hinge is the axis that the upper bone turns about, and the lower one turns the other way.
  const axis = chain.hinge ? vec3d.negate(chain.hinge) : natural;
  return vec3d.dot(axis, natural) > 0 && angleBetween(axis, natural) < AGREES ? layoutAt(1, axis) : undefined;
}

/** The setting for a knee at one of a chain's pivots. It bends as a person's does, or else as the model shows. */
export function kneeAt(doc: Document, layout: ChainLayout, pivot: number): KneeSetting {
  const node = layout.nodes[layout.pivots[pivot]];
  const axis = kneeOrElbowAxis(doc, node) ?? bendSeenAt(doc, layout, pivot);
  return { bone: skeletonOf(doc).names[node], axis: toTriple(axis) };
}

/** The axis that the clips and the bind pose bend a joint about, or X if none does. */
function bendSeenAt(doc: Document, { nodes, pivots, tip }: ChainLayout, pivot: number): Vec3 {
  const skeleton = skeletonOf(doc);
  const [top, node, below] = [pivots[pivot - 1], pivots[pivot], pivots[pivot] + 1].map((i) => nodes[i]);
  const pose = createPose(skeleton.parents, doc.model.morphWeights.length);
  const sum = vec3d.zero();
  const at = (joint: number): Vec3 => mat4d.getTranslation(pose.world[joint]);
  const addBend = (): void => {
    updateWorld(pose);
    const space = spaceOf(skeleton, pose, skeleton.parents[nodes[0]]);
    const upper = vectorInto(space, vec3d.subtract(at(node), at(top)));
    const end = below === undefined ? vec3d.transformMat4(tip, pose.world[node]) : at(below);
    const lower = vectorInto(space, vec3d.subtract(end, at(node)));
    const axis = vec3d.cross(upper, lower);
    // The deepest bends say the most.
    if (toUnit(axis) > 0) vec3d.addScaled(sum, axis, angleBetween(upper, lower) ** 2, sum);
  };
  pose.locals.set(skeleton.bindPose);
  addBend();
  for (const clip of doc.clips.slice(0, CLIPS)) {
    for (let i = 0; i < MOMENTS; i++) {
      pose.locals.set(skeleton.defaultPose);
      sampleClip(clip, lerp(clip.start, clip.end, i / MOMENTS), doc.model.morphStarts, pose);
      addBend();
    }
  }
  return toUnit(sum) > 0 ? sum : [1, 0, 0];
}
