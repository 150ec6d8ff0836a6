import type { GlbWriter } from './writer.ts';

/** `JOINTS_n` and `WEIGHTS_n`, from a list of joint and weight for each vertex. With `bits`, weights are whole numbers. */
export function writeInfluences(
  writer: GlbWriter,
  lists: readonly (readonly (readonly [joint: number, weight: number])[])[],
  bits?: 8 | 16,
): Record<string, number> {
  const widest = lists.reduce((most, list) => Math.max(most, list.length), 1);
  const JointArray = lists.some((list) => list.some(([joint]) => joint > 255)) ? Uint16Array : Uint8Array;
  const WeightArray = bits === 8 ? Uint8Array : bits === 16 ? Uint16Array : Float32Array;
  const attributes: Record<string, number> = {};
  for (let set = 0; 4 * set < widest; set++) {
    const [joints, weights] = [new JointArray(4 * lists.length), new WeightArray(4 * lists.length)];
    lists.forEach((list, vertex) =>
      list.slice(4 * set, 4 * set + 4).forEach(([joint, weight], i) => {
        joints[4 * vertex + i] = joint;
        weights[4 * vertex + i] = weight;
      }),
    );
    attributes[`JOINTS_${set}`] = writer.addAttribute(joints, 'VEC4');
    attributes[`WEIGHTS_${set}`] = writer.addAttribute(weights, 'VEC4', bits && { normalized: true });
  }
  return attributes;
}
