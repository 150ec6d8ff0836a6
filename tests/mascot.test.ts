import { WebIO, type Animation, type Node } from '@gltf-transform/core';
import { validateBytes } from 'gltf-validator';
import { describe, expect, test } from 'vitest';
import { mat4n, vec3n } from 'wgpu-matrix';
import { buildMascot } from '../assets/generator/mascot.ts';

const mascot = await buildMascot();
const root = (await new WebIO().readBinary(mascot.glb)).getRoot();
const [primitive] = root.listMeshes()[0].listPrimitives();
const [skin] = root.listSkins();
const joints = skin.listJoints();
const names = joints.map((joint) => joint.getName());
const bindMatrices = joints.map((joint) => joint.getWorldMatrix());

function attribute(semantic: string): number[][] {
  const accessor = primitive.getAttribute(semantic)!;
  return Array.from({ length: accessor.getCount() }, (_, i) => accessor.getElement<number[]>(i, []));
}

const [positions, normals, slots, slotWeights] = ['POSITION', 'NORMAL', 'JOINTS_0', 'WEIGHTS_0'].map(
  attribute,
);
const vertices = [...positions.keys()];
const indices = primitive.getIndices()!.getArray()!;
const triangles = Array.from({ length: indices.length / 3 }, (_, i) =>
  Array.from(indices.slice(3 * i, 3 * i + 3)),
);
const edges = triangles.flatMap((corners) => corners.map((a, i) => [a, corners[(i + 1) % 3]]));

const sum = (values: number[]): number => values.reduce((a, b) => a + b, 0);
const largest = (values: number[]): number => values.reduce((a, b) => Math.max(a, b));

/** A row per vertex and a column per bone: the file's weights, and the maps with their lessons. */
const clean = vertices.map((v) =>
  names.map((_, bone) => sum(slotWeights[v].filter((_, i) => slots[v][i] === bone))),
);
const raw = vertices.map((v) => names.map((name) => mascot.maps.get(mascot.boneMaps[name] ?? name)![v]));

/** Poses the joints at one key of a clip, and returns the skinning matrices. */
function paletteAt(clip: Animation, key: number): number[][] {
  for (const channel of clip.listChannels()) {
    const [x, y, z, w] = channel.getSampler()!.getOutput()!.getElement<number[]>(key, []);
    const joint: Node = channel.getTargetNode()!;
    if (channel.getTargetPath() === 'rotation') joint.setRotation([x, y, z, w]);
    else joint.setTranslation([x, y, z]);
  }
  const inverseBinds = skin.getInverseBindMatrices()!;
  return joints.map((joint, i) =>
    mat4n.mul(joint.getWorldMatrix(), inverseBinds.getElement<number[]>(i, [])),
  );
}

function skinned(v: number, weights: number[], palette: number[][]): number[] {
  const p = [...positions[v]];
  weights.forEach((weight, bone) => {
    if (weight === 0) return;
    vec3n.addScaled(p, vec3n.sub(vec3n.transformMat4(positions[v], palette[bone]), positions[v]), weight, p);
  });
  return p;
}

const keyCount = (clip: Animation): number => clip.listSamplers()[0].getInput()!.getCount();

test('the file has no errors or warnings', async () => {
  const { issues } = await validateBytes(mascot.glb);
  expect(issues.messages).toEqual([]);
});

describe('the mesh', () => {
  test('has about 15,000 vertices and stands on the floor', () => {
    expect(Math.abs(positions.length - 15_000)).toBeLessThan(1500);
    expect(largest(positions.map(([, y]) => -y))).toBeCloseTo(0, 3);
    expect(Math.abs(largest(positions.map(([, y]) => y)) - 1.45)).toBeLessThan(0.15);
  });

  test('is four closed shells without handles: a body, two eyes and a nose', () => {
    const directed = new Set(edges.map((edge) => edge.join()));
    expect(directed.size).toBe(edges.length);
    expect(edges.filter(([a, b]) => !directed.has([b, a].join()))).toEqual([]);

    const leaders = [...vertices];
    const find = (v: number): number => (leaders[v] === v ? v : (leaders[v] = find(leaders[v])));
    for (const [a, b] of edges) leaders[find(a)] = find(b);
    expect(new Set(vertices.map(find)).size).toBe(4);
    expect(positions.length - edges.length / 2 + triangles.length).toBe(4 * 2);
  });

  test('has no folded or empty triangles', () => {
    const folded = triangles.filter(([a, b, c]) => {
      const normal = vec3n.cross(
        vec3n.sub(positions[b], positions[a]),
        vec3n.sub(positions[c], positions[a]),
      );
      return sum([a, b, c].map((v) => vec3n.dot(normal, normals[v]))) <= 0;
    });
    expect(folded).toEqual([]);
  });

  test('mirrors exactly, and so do its clean weights', () => {
    const byPosition = new Map(positions.map((p, v) => [p.join(), v]));
    const twins = positions.map(([x, y, z]) => byPosition.get([-x, y, z].join()) ?? -1);
    expect(byPosition.size).toBe(positions.length);
    expect(twins).not.toContain(-1);
    const opposite = names.map((name) =>
      names.indexOf(name.replace(/\.[LR]$/, (end) => (end === '.L' ? '.R' : '.L'))),
    );
    const gaps = vertices.map((v) =>
      largest(clean[v].map((w, bone) => Math.abs(w - clean[twins[v]][opposite[bone]]))),
    );
    expect(largest(gaps)).toBeLessThan(1e-5);
  });
});

test('bones point along their local +Y', () => {
  names.forEach((name, bone) => {
    const [x, y, z] = vec3n.transformMat4(mascot.tails[name], mat4n.inverse(bindMatrices[bone]));
    expect(Math.hypot(x, z), name).toBeLessThan(1e-6);
    expect(y, name).toBeGreaterThan(0.05);
  });
});

describe('the maps', () => {
  const [lone, negative, shared] = mascot.lessons;
  const influences = (v: number): Record<string, number> =>
    Object.fromEntries(
      names.map((name, bone) => [name, raw[v][bone]] as const).filter(([, value]) => value !== 0),
    );

  test('equal the clean weights away from the lessons', () => {
    const reaches = [0.24, 0.11, 0.7];
    const outside = vertices.filter((v) =>
      mascot.lessons.every(({ vertex }, i) => vec3n.distance(positions[v], positions[vertex]) > reaches[i]),
    );
    const changed = (v: number): boolean =>
      raw[v].some((value, bone) => Math.abs(value - clean[v][bone]) > 1e-6);
    expect(outside.filter(changed)).toEqual([]);
    expect(vertices.filter(changed).length).toBeLessThan(0.15 * positions.length);
    expect(largest(clean.map((row) => Math.abs(sum(row) - 1)))).toBeLessThan(1e-6);
  });

  test('hold a lone 10%, a negative patch and a shared map', () => {
    expect(influences(lone.vertex)).toEqual({ [lone.bone]: expect.closeTo(0.1, 6) });
    expect(influences(negative.vertex)[negative.bone]).toBeLessThan(-0.3);
    expect(influences(shared.vertex)).toEqual({ tail7: 1, tail8: 1 });
    expect(mascot.boneMaps).toEqual({ tail7: 'tailTip', tail8: 'tailTip' });
  });

  test('move each lesson visibly apart in states B and C', () => {
    const [walk] = root.listAnimations();
    const palettes = Array.from({ length: keyCount(walk) }, (_, key) => paletteAt(walk, key));
    for (const { title, vertex } of mascot.lessons) {
      const clamped = raw[vertex].map((value) => Math.max(0, value));
      const normalized = clamped.map((value) => value / sum(clamped));
      const gaps = palettes.map((palette) =>
        vec3n.distance(skinned(vertex, normalized, palette), skinned(vertex, raw[vertex], palette)),
      );
      expect(largest(gaps), title).toBeGreaterThan(0.04);
    }
  });
});

test('Walk is the first clip', () => {
  expect(root.listAnimations().map((clip) => clip.getName())).toEqual(['Walk', 'Idle']);
});

describe.each(root.listAnimations().map((clip) => [clip.getName(), clip] as const))('%s', (_, clip) => {
  test('ends where it starts', () => {
    const [first, last] = [0, keyCount(clip) - 1].map((key) => paletteAt(clip, key).flat());
    expect(largest(first.map((value, i) => Math.abs(value - last[i])))).toBeLessThan(1e-5);
  });

  test('always has a foot on the floor and none through it', () => {
    const soles = vertices.filter((v) => positions[v][1] < 0.03);
    for (let key = 0; key < keyCount(clip); key++) {
      const palette = paletteAt(clip, key);
      const depth = largest(soles.map((v) => -skinned(v, clean[v], palette)[1]));
      expect(Math.abs(depth), `key ${key}`).toBeLessThan(0.003);
    }
  });
});
