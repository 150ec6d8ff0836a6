import { limbGlb, tube } from './gltf.ts';

const SKIN_VERTICES = tube({ rings: 11 }).positions.length;
const RING_VERTICES = tube({ rings: 2, sides: 8 }).positions.length;

/**
 * The limb with blend shapes. Target `i` of the skin or the ring moves all of it by 0.5 × (`i` + 1) along X. The clip
 * "Talk" takes the skin's first target from 0 to 1.
 */
export const shapedLimbGlb = ({ skin = ['smile', 'blink'], ring = ['blink'], change = () => {} } = {}) =>
  limbGlb({
    change(json, store) {
      const shape = (mesh, names, vertices) => {
        const targets = names.map((_, i) => ({
          POSITION: store(
            Array.from({ length: vertices }, () => [0.5 * (i + 1), 0, 0]),
            'VEC3',
          ),
        }));
        for (const primitive of mesh.primitives) primitive.targets = targets;
        mesh.extras = { targetNames: names };
      };
      shape(json.meshes[0], skin, SKIN_VERTICES);
      shape(json.meshes[1], ring, RING_VERTICES);
      const output = [0, 1].flatMap((time) => skin.map((_, i) => (i === 0 ? time : 0)));
      json.animations.push({
        name: 'Talk',
        samplers: [{ input: store([0, 1], 'SCALAR'), output: store(output, 'SCALAR') }],
        channels: [{ sampler: 0, target: { node: 4, path: 'weights' } }],
      });
      change(json);
    },
  });
