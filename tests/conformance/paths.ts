// A flat path case, built as a real document and posed by the real evaluator.
import { mat4d, quatd, vec3d } from 'wgpu-matrix';
import { poseAt } from '../../src/evaluate/evaluate.ts';
import { rigFromJson } from '../../src/formats/rig-json.ts';
import { DEGREE } from '../../src/math/scalar.ts';
import { bonesOf, posedEnds } from '../../src/model/skeleton/bones.ts';
import { documentOf } from '../support/scenes.ts';

/** With `turn` and `shift`, the whole case is moved rigidly out of the plane z = 0. */
export function runPathCase(pathCase, turn = [0, 0, 0, 1], shift = [0, 0, 0]) {
  const { name: _, path, bones, constrained, expect, tolerance, ...settings } = pathCase;
  const nodes = bones.map(({ parent, x, y, rotation }, i) => ({
    name: `bone ${i}`,
    parent: parent === null ? 0 : parent + 1,
    translation: [x, y, 0],
    rotation: quatd.fromAxisAngle([0, 0, 1], rotation * DEGREE),
  }));
  const plain = documentOf({
    nodes: [{ name: 'stage', rotation: turn, translation: shift }, ...nodes],
    skins: [{ joints: nodes.map((_, i) => i + 1) }],
  });
  const { bindWorld } = plain.model.skeleton;
  const point = (at, node = 0) => Array.from(vec3d.transformMat4([at[0], at[1], 0], bindWorld[node]));
  const byBone = (entry) => Object.fromEntries(bones.map((bone, i) => [`bone ${i}`, entry(bone, i + 1)]));
  const offset = (handle, at) => Array.from(vec3d.subtract(point(handle), point(at)));
  const knots = path.knots.map((knot) => ({
    at: point(knot.at),
    in: offset(knot.in, knot.at),
    out: offset(knot.out, knot.at),
  }));
  const rig = rigFromJson(
    {
      bones: byBone(({ length }, node) => ({ tail: point([length, 0], node) })),
      pose: byBone(({ scale = 1 }) => ({ scale: [scale, scale, scale] })),
      constraints: [
        {
          kind: 'path',
          bones: constrained.map((i) => ({ bone: `bone ${i}` })),
          up: Array.from(mat4d.getAxis(bindWorld[0], 2)),
          paths: [{ closed: path.closed, knots }],
          ...settings,
        },
      ],
    },
    plain,
  );

  const doc = { ...plain, rig };
  const pose = poseAt(doc, { source: 'default', time: 0 });
  for (const [i, bone] of constrained.entries()) {
    const ends = { head: vec3d.create(), tip: vec3d.create() };
    posedEnds(pose, bonesOf(doc).byName.get(`bone ${bone}`), ends.head, ends.tip);
    for (const end of ['head', 'tip']) {
      const miss = vec3d.distance(ends[end], point(expect[i][end]));
      if (!(miss <= tolerance)) return `the ${end} of bone ${bone} is off by ${miss}, tolerance ${tolerance}`;
    }
  }
}
