// Checks of vertices that ought to agree: across a seam, and across the mirror plane.
import { vec3d } from 'wgpu-matrix';
import { boxDiagonal } from '../math/geometry.ts';
import { toTriple } from '../math/types.ts';
import { bindPositions } from '../model/mesh/bind-space.ts';
import { bonePairsOf, vertexPairsOf } from '../model/mesh/mirror-pairs.ts';
import { mirrorPlaneOf, reflect } from '../model/mesh/mirror-plane.ts';
import { seamsOf } from '../model/mesh/seams.ts';
import { counted, percent } from '../model/words.ts';
import type { Check } from './finding.ts';
import { averageTwins } from './repairs.ts';

/** Twins may differ by this much on a bone, which is less than one step of an 8-bit weight. */
const SEAM_TOLERANCE = 0.002;
const SYMMETRY_TOLERANCE = 0.05;
/** Only a vertex with an image this near, as a fraction of the model's size, was modelled as a mirror. */
const TRUE_IMAGE = 2e-4;

export const seam: Check = {
  title: 'Open seams',
  severity: 'warning',
  find(survey) {
    const { leaders } = seamsOf(survey.doc.model);
    const gaps = new Float32Array(leaders.length);
    leaders.forEach((leader, vertex) => {
      if (leader !== vertex) gaps[leader] = Math.max(gaps[leader], survey.difference(leader, vertex));
    });
    const vertices = survey.where((vertex) => gaps[leaders[vertex]] > SEAM_TOLERANCE);
    const worst = percent(vertices.reduce((most, vertex) => Math.max(most, gaps[leaders[vertex]]), 0));
    return {
      vertices,
      message: `${counted(vertices.length, 'vertex', 'vertices')} on seams differ from their twins by up to ${worst}, so the surface cracks when it bends.`,
    };
  },
  fix: { label: 'Average the twins', edit: ({ vertices }) => averageTwins(vertices) },
};

/** It has no fix, since only the artist knows which side is right. */
export const asymmetry: Check = {
  title: 'Left and right differ',
  severity: 'info',
  find(survey) {
    const { doc } = survey;
    const { sources } = vertexPairsOf(doc);
    const partners = bonePairsOf(doc);
    const plane = mirrorPlaneOf(doc);
    const positions = bindPositions(doc.model);
    const tolerance = TRUE_IMAGE * boxDiagonal(doc.model.bounds);
    // A limb that happens to match from end to end has no left and right.
    const isUpright = plane.axis !== 'y' || doc.rig.mirror !== null;
    let worst = 0;
    const vertices = survey.where((vertex) => {
      const image = isUpright ? sources[vertex] : -1;
      const difference = image < 0 ? 0 : survey.difference(vertex, image, partners);
      if (difference <= SYMMETRY_TOLERANCE) return false;
      const miss = vec3d.distance(
        reflect(plane, toTriple(positions, 3 * vertex)),
        toTriple(positions, 3 * image),
      );
      if (miss <= tolerance) worst = Math.max(worst, difference);
      return miss <= tolerance;
    });
    return {
      vertices,
      message: `${counted(vertices.length, 'vertex differs from its mirror image', 'vertices differ from their mirror images')} by up to ${percent(worst)}, so the two sides bend differently.`,
    };
  },
};
