// Writes the motion of a character as BVH, in the ways that motion capture tools do.
import { mat4d, quatd, vec3d } from 'wgpu-matrix';
import { rotationOf } from '../../src/math/rotation.ts';
import { DEGREE } from '../../src/math/scalar.ts';
import { playerOf } from '../../src/merge/clips/performer.ts';

const FPS = 30;

/** Degrees about each axis of `order`, such as "ZXY", of which each has been turned by those before it. */
function anglesOf(turn, order) {
  const matrix = mat4d.fromQuat(turn);
  const [i, j, k] = [...order].map((axis) => 'XYZ'.indexOf(axis));
  const sign = (i + 1) % 3 === j ? 1 : -1;
  const cell = (row, column) => matrix[4 * column + row];
  return [
    Math.atan2(-sign * cell(j, k), cell(k, k)),
    Math.asin(Math.max(-1, Math.min(1, sign * cell(i, k)))),
    Math.atan2(-sign * cell(i, j), cell(i, i)),
  ].map((angle) => angle / DEGREE);
}

/**
 * The last clip of `doc`, as text.
 * - `rename` gives a bone's name. With a list, the first ones are joints of no length between it and its parent.
 * - `rests` gives the turn of a bone in the file's rest pose, away from that of the character.
 * - `world` turns the whole file, and `unit` is the size of a metre in it.
 * - `positions` is what joints below the root have for position channels: 'none', 'offsets' or 'zeros'.
 */
export function asBvh(doc, dialect = {}) {
  const { rename = (name) => name, rests = (_name) => quatd.identity() } = dialect;
  const { world = quatd.identity(), unit = 100, order = 'ZXY', positions = 'none' } = dialect;
  const { names, parents, bones, bindWorld } = doc.model.skeleton;
  const clip = doc.clips.at(-1);
  const root = bones.find((bone) => !bones.includes(parents[bone]));
  const inFile = (point) => vec3d.scale(vec3d.transformQuat(point, world), unit);
  const turnOf = (matrices, bone) =>
    [
      rotationOf(matrices[bone]),
      quatd.conjugate(rotationOf(bindWorld[bone])),
      quatd.conjugate(rests(names[bone])),
    ]
      .concat([quatd.conjugate(world)])
      .reduce((total, turn) => quatd.multiply(total, turn), world);

  const columns = [];
  const joint = (name, offset, turn, inner, place?) => {
    const given = place ?? { offsets: () => offset, zeros: () => [0, 0, 0] }[positions];
    const channels = [
      ...(given ? ['Xposition', 'Yposition', 'Zposition'] : []),
      ...[...order].map((axis) => `${axis}rotation`),
    ];
    columns.push((matrices) => [...(given?.(matrices) ?? []), ...anglesOf(turn(matrices), order)]);
    const heading = `${place ? 'ROOT' : 'JOINT'} ${name}\n{\nOFFSET ${offset.join(' ')}`;
    return `${heading}\nCHANNELS ${channels.length} ${channels.join(' ')}\n${inner()}\n}`;
  };
  const write = (bone) => {
    const children = bones.filter((one) => parents[one] === bone);
    const inner = () => children.map(write).join('\n') || 'End Site\n{\nOFFSET 0 0 0\n}';
    const [own, ...between] = [rename(names[bone])].flat().reverse();
    if (bone === root) {
      const place = (matrices) => inFile(matrices[bone].slice(12, 15));
      return joint(own, [0, 0, 0], (matrices) => turnOf(matrices, bone), inner, place);
    }
    const parent = parents[bone];
    const span = vec3d.subtract(bindWorld[bone].slice(12, 15), bindWorld[parent].slice(12, 15));
    const offset = inFile(vec3d.transformQuat(span, rests(names[parent])));
    const turn = (matrices) =>
      quatd.multiply(quatd.conjugate(turnOf(matrices, parent)), turnOf(matrices, bone));
    return between.reduce(
      (below, name) => () => joint(name, [0, 0, 0], () => quatd.identity(), below),
      () => joint(own, offset, turn, inner),
    )();
  };
  const hierarchy = write(root);
  const play = playerOf(doc.model);
  const frames = Array.from({ length: Math.round(FPS * (clip.end - clip.start)) + 1 }, (_, frame) => {
    const matrices = play(clip, clip.start + frame / FPS).world;
    return columns.flatMap((column) => column(matrices).map((value) => value.toFixed(5))).join(' ');
  });
  return `HIERARCHY\n${hierarchy}\nMOTION\nFrames: ${frames.length}\nFrame Time: ${1 / FPS}\n${frames.join('\n')}\n`;
}
