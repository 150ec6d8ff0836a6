// The mirror image of a skeleton's pose. It goes by how each bone has moved since the bind pose, so axes play no part.
import { mat4d, vec3d } from 'wgpu-matrix';
import { spaceOf } from '../../constraints/space.ts';
import { tryInverse } from '../../math/affine.ts';
import { boxDiagonal } from '../../math/geometry.ts';
import type { Mat4, Triple } from '../../math/types.ts';
import type { Document } from '../../model/document.ts';
import { bonePairsOf, mirroredNames } from '../../model/mesh/mirror-pairs.ts';
import { mirrorPlaneOf, reflect, reflectVector, type Plane } from '../../model/mesh/mirror-plane.ts';
import { AXIS_NORMALS } from '../../model/mesh/symmetry.ts';
import { placeNode } from '../../model/skeleton/place-node.ts';
import { createPose, updateNode, type Pose } from '../../model/skeleton/pose.ts';
import { headOf, nearestAbove, nodeNamed, skeletonOf } from '../../model/skeleton/skeleton.ts';

/** A control may miss its partner's image by this fraction of the model's size. */
const CONTROL_TOLERANCE = 0.04;

/** As `bonePairsOf`, with the controls too: by name, or else by place. */
export function nodePairsOf(doc: Document): Int32Array {
  const pairs = bonePairsOf(doc).slice();
  const skeleton = skeletonOf(doc);
  const plane = mirrorPlaneOf(doc);
  const tolerance = CONTROL_TOLERANCE * boxDiagonal(doc.model.bounds);
  const controls = doc.rig.controls.map((control) => ({
    ...control,
    node: nodeNamed(skeleton, control.name),
  }));
  type Control = (typeof controls)[number];
  const byName = (control: Control, singles: Control[]): Control | undefined =>
    singles.find(({ name }) => mirroredNames(control.name).includes(name));
  const byPlace = (control: Control, singles: Control[]): Control | undefined => {
    const missOf = ({ head }: Control): number => vec3d.distance(head, reflect(plane, control.head));
    return singles.filter((other) => missOf(other) <= tolerance).sort((a, b) => missOf(a) - missOf(b))[0];
  };
  const singles = (): Control[] => controls.filter(({ node }) => pairs[node] < 0);
  for (const find of [byName, byPlace]) {
    for (const control of controls) {
      const partner = pairs[control.node] < 0 ? find(control, singles()) : undefined;
      if (!partner) continue;
      pairs[control.node] = partner.node;
      pairs[partner.node] = control.node;
    }
  }
  return pairs;
}

/** The reflection of directions across the plane. */
function reflectionOf(plane: Plane): Mat4 {
  const matrix = mat4d.identity();
  AXIS_NORMALS.forEach((axis, k) => mat4d.setAxis(matrix, reflectVector(plane, axis), k, matrix));
  return matrix;
}

/**
 * Each node takes the image of its partner's motion. One without a partner keeps its local transform, and what
 * carries the whole skeleton carries the plane along.
 */
export function mirrorBones(doc: Document, pairs: Int32Array, pose: Pose): Pose {
  const skeleton = skeletonOf(doc);
  const { parents, bindWorld } = skeleton;
  const plane = mirrorPlaneOf(doc);
  const reflection = reflectionOf(plane);
  const paired = [...parents.keys()].filter((node) => pairs[node] >= 0);
  const pairedAbove = nearestAbove(parents, new Set(paired));
  const head = (node: number): Triple => (node < 0 ? [0, 0, 0] : headOf(skeleton, node));
  const bindOffset = (from: number, to: number): Float64Array => vec3d.subtract(head(to), head(from));

  // Parents come first, so the image of a node's anchor is known before the node's own.
  const spaces = new Map<number, Mat4>();
  for (const node of paired) {
    const isTop = pairedAbove[node] < 0;
    const anchor = isTop ? parents[node] : pairedAbove[node];
    const anchorImage = isTop ? anchor : pairs[anchor];
    const anchorSpace = spaceOf(skeleton, pose, anchor);
    const intoAnchor = tryInverse(anchorSpace);
    const anchorImageSpace = isTop ? anchorSpace : spaces.get(anchorImage);
    if (!intoAnchor || !anchorImageSpace) continue;
    const relative = mat4d.multiply(intoAnchor, spaceOf(skeleton, pose, node));
    const shift = vec3d.subtract(mat4d.getTranslation(relative), bindOffset(anchor, node));
    const image = mat4d.multiply(mat4d.multiply(reflection, relative), reflection);
    const place = vec3d.add(bindOffset(anchorImage, pairs[node]), reflectVector(plane, shift));
    spaces.set(pairs[node], mat4d.multiply(anchorImageSpace, mat4d.setTranslation(image, place)));
  }

  const mirrored = createPose(parents);
  mirrored.locals.set(pose.locals);
  parents.forEach((_, node) => {
    const space = spaces.get(node);
    if (!space) return updateNode(mirrored, node);
    const world = mat4d.multiply(mat4d.translate(space, vec3d.negate(head(node))), bindWorld[node]);
    placeNode(mirrored, node, world, [0, 1, 0]);
  });
  return mirrored;
}
