// A limb whose three bones all weigh its middle, in any pose: for dual quaternions.
import { limbGlb } from './gltf.ts';

const BONE_NODES = { armature: 0, upper: 1, lower: 2, hand: 3 };
const TYPES = { translation: 'VEC3', rotation: 'VEC4', scale: 'VEC3' };

/** Each bone fades out over a length of 1.5 from its middle. */
function broadWeights([, y]) {
  const raw = [0.3, 1.2, 2].map((middle) => Math.max(0, 1 - Math.abs(y - middle) / 1.5));
  const total = raw[0] + raw[1] + raw[2];
  return raw.map((weight, joint) => [joint, weight / total]).filter(([, weight]) => weight > 0);
}

/** `pose` is such as `{ lower: { rotation, scale } }`, which its clip holds. `armature` is that node's own transform. */
export const twistedLimbGlb = ({ pose, armature = {} }) =>
  limbGlb({
    weights: broadWeights,
    change(json, store) {
      Object.assign(json.nodes[0], armature);
      const tracks = Object.entries(pose).flatMap(([name, parts]) =>
        Object.entries(parts).map(([path, value]) => ({ node: BONE_NODES[name], path, value })),
      );
      const input = store([0, 1], 'SCALAR');
      json.animations[0].samplers = tracks.map(({ path, value }) => ({
        input,
        output: store([value, value], TYPES[path]),
      }));
      json.animations[0].channels = tracks.map(({ node, path }, sampler) => ({
        sampler,
        target: { node, path },
      }));
    },
  });
