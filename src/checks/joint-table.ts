// Before and after for each joint: two panes of one model, measured at the ends of the joint's range of motion.
import { mat4d } from 'wgpu-matrix';
import { Evaluator } from '../evaluate/evaluate.ts';
import { describeSweep, EXTREMES, JOINT_TIME } from '../evaluate/sweep.ts';
import { boxDiagonal } from '../math/geometry.ts';
import { buildLists, listOf, type Lists } from '../math/lists.ts';
import { toTriple, type Mat4 } from '../math/types.ts';
import { neighboursOf, seamsOf } from '../model/mesh/seams.ts';
import { HIDDEN, visibilityOf } from '../model/mesh/visibility.ts';
import { ignoreProgress, type OnProgress } from '../model/progress.ts';
import type { JointRow, Strain } from '../formats/share/review.ts';
import { paletteLayout } from '../weights/palette.ts';
import type { Pane } from '../weights/pane.ts';
import { Skinner, type SkinOutputs } from '../weights/skin.ts';
import { SlotWeights } from '../weights/slot-weights.ts';
import { gap, SHORT_EDGE, UNSEEN } from './search/measures.ts';

/** The joints that move any skin that is shown. Those where the panes differ most come first. */
export function jointTable(before: Pane, after: Pane, onProgress: OnProgress = ignoreProgress): JointRow[] {
  const { skeleton, bounds } = after.doc.model;
  const sides = [new SweptSkin(before), new SweptSkin(after)] as const;
  const rows = skeleton.bones.flatMap((node, index) => {
    onProgress(index / skeleton.bones.length);
    const measured = measureJoint(...sides, index);
    if (!measured) return [];
    const distance = measured.distance < UNSEEN * boxDiagonal(bounds) ? 0 : measured.distance;
    return {
      ...measured,
      distance,
      name: skeleton.names[node],
      pose: describeSweep(after.doc, 'joint', measured.time),
    };
  });
  return rows.sort((a, b) => b.distance - a.distance);
}

function measureJoint(
  before: SweptSkin,
  after: SweptSkin,
  index: number,
): Omit<JointRow, 'name' | 'pose'> | undefined {
  const strains = { before: { stretch: 0, volumeLost: 0 }, after: { stretch: 0, volumeLost: 0 } };
  let furthest: Pick<JointRow, 'distance' | 'time' | 'place'> | undefined;
  for (const extreme of EXTREMES) {
    const time = index * JOINT_TIME + extreme;
    const moved = new Set<number>();
    for (const side of [before, after]) side.turnTo(time, moved);
    const vertices = Uint32Array.from(moved);
    strains.before = worseOf(strains.before, before.skin(vertices));
    strains.after = worseOf(strains.after, after.skin(vertices));
    for (const vertex of vertices) {
      const distance = gap(before.positions, vertex, after.positions, vertex);
      if (!furthest || distance > furthest.distance)
        furthest = { distance, time, place: toTriple(after.positions, 3 * vertex) };
    }
  }
  return furthest && { ...strains, ...furthest };
}

const worseOf = (a: Strain, b: Strain): Strain => ({
  stretch: Math.max(a.stretch, b.stretch),
  volumeLost: Math.max(a.volumeLost, b.volumeLost),
});

/** One pane's skin in the range of motion. Only what a joint moves is skinned again, so a finger costs little. */
class SweptSkin {
  readonly positions: Float64Array;

  readonly #pane: Pane;
  readonly #evaluator: Evaluator;
  readonly #skinner: Skinner;
  readonly #outputs: Required<Omit<SkinOutputs, 'normals'>>;
  readonly #boundWorld: readonly Mat4[];
  readonly #boundPositions: Float64Array;
  /** By node, the shown vertices that it weighs. */
  readonly #weighed: Lists;
  #lastSkinned: Uint32Array = new Uint32Array();

  constructor(pane: Pane) {
    const count = pane.doc.model.vertexCount;
    this.#pane = pane;
    this.#evaluator = new Evaluator(pane.doc);
    this.#skinner = new Skinner(pane);
    this.positions = new Float64Array(3 * count);
    const sizes = { volumes: new Float32Array(count), scales: new Float32Array(count) };
    this.#outputs = { positions: this.positions, sizes };

    const bound = this.#evaluator.at('bind', 0);
    this.#skinner.keepWeights();
    this.#skinner.setPose(bound, false);
    this.#skinner.skinAll(this.#outputs);
    this.#boundWorld = bound.world.map((matrix) => mat4d.clone(matrix));
    this.#boundPositions = this.positions.slice();
    this.#weighed = weighedByNode(pane, bound.world.length);
  }

  /** Takes the pose, and adds to `moved` the vertices that it moves. */
  turnTo(time: number, moved: Set<number>): void {
    const pose = this.#evaluator.at('joint', time);
    this.#skinner.setPose(pose, false);
    this.#boundWorld.forEach((bound, node) => {
      if (mat4d.equalsApproximately(bound, pose.world[node])) return;
      for (const vertex of listOf(this.#weighed, node)) moved.add(vertex);
    });
  }

  /** Brings `positions` to the pose, and gives the worst strain on those vertices. */
  skin(vertices: Uint32Array): Strain {
    const { positions } = this;
    const bound = this.#boundPositions;
    for (const vertex of this.#lastSkinned)
      for (let at = 3 * vertex; at < 3 * vertex + 3; at++) positions[at] = bound[at];
    this.#skinner.skinSome(vertices, this.#outputs);
    this.#lastSkinned = vertices;

    const { model } = this.#pane.doc;
    const { leaders } = seamsOf(model);
    const { starts, items } = neighboursOf(model);
    const short = SHORT_EDGE * boxDiagonal(model.bounds);
    let stretch = 0;
    let volumeLost = 0;
    for (const vertex of vertices) {
      volumeLost = Math.max(volumeLost, 1 - this.#outputs.sizes.volumes[vertex]);
      if (leaders[vertex] !== vertex) continue;
      for (let i = starts[vertex]; i < starts[vertex + 1]; i++) {
        const rest = gap(bound, vertex, bound, items[i]);
        stretch = Math.max(
          stretch,
          (gap(positions, vertex, positions, items[i]) - rest) / Math.max(rest, short),
        );
      }
    }
    return { stretch, volumeLost };
  }
}

function weighedByNode(pane: Pane, nodeCount: number): Lists {
  const { nodes } = paletteLayout(pane.doc);
  const flags = visibilityOf(pane.doc).vertices;
  const weights = new SlotWeights(pane);
  return buildLists(nodeCount, (add) => {
    for (let vertex = 0; vertex < pane.doc.model.vertexCount; vertex++) {
      if (flags[vertex] & HIDDEN) continue;
      weights.length = 0;
      weights.append(vertex);
      for (let i = 0; i < weights.length; i++)
        if (nodes[weights.slots[i]] >= 0) add(nodes[weights.slots[i]], vertex);
    }
  });
}
