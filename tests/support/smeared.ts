// A character that needs a fit: a tube on a chain of bones, each of which reaches far along it.
import { glbOf, primitiveOf, translation, tube, turnAbout } from './gltf.ts';

const LENGTH = 2;

/** Each vertex has its `influences` nearest bones, strongest first unless `order` says otherwise. The clip bends the chain about Z. */
export function smearedGlb({
  bones = 8,
  influences = bones,
  clips = 1,
  order = () => 0,
  change = (json) => json,
  ...shape
} = {}) {
  const step = LENGTH / bones;
  const joints = [...Array(bones).keys()];
  const weights = ([, y]) => {
    const pulls = joints.map((joint) => [joint, 1 / (1 + (joint + 0.5 - y / step) ** 2)]);
    const kept = pulls.sort((a, b) => b[1] - a[1]).slice(0, influences);
    const total = kept.reduce((sum, [, pull]) => sum + pull, 0);
    return kept.map(([joint, pull]) => [joint, pull / total]).sort(order);
  };
  return glbOf((store) => {
    const input = store([0, 1], 'SCALAR');
    const bend = (clip) => ({
      name: `Bend${clip || ''}`,
      samplers: [
        {
          input,
          output: store([turnAbout([0, 0, 1], -clip / bones), turnAbout([0, 0, 1], 120 / bones)], 'VEC4'),
        },
      ],
      channels: joints.map((node) => ({ sampler: 0, target: { node, path: 'rotation' } })),
    });
    return change({
      scene: 0,
      scenes: [{ nodes: [0, bones] }],
      nodes: [
        ...joints.map((i) => ({
          name: `bone${i}`,
          translation: [0, i && step, 0],
          children: i + 1 < bones ? [i + 1] : undefined,
        })),
        { name: 'tube', mesh: 0, skin: 0 },
      ],
      skins: [
        {
          joints,
          inverseBindMatrices: store(
            joints.map((i) => translation(0, -i * step, 0)),
            'MAT4',
          ),
        },
      ],
      meshes: [{ primitives: [primitiveOf(store, tube({ rings: 17, sides: 6, ...shape }), weights)] }],
      animations: clips > 0 ? Array.from({ length: clips }, (_, clip) => bend(clip)) : undefined,
    });
  });
}
