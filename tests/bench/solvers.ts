// The weight solvers, in Node: beside Blender's on the same meshes, and at ten times the size.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { median } from '../../src/math/scalar.ts';
import { toTriple } from '../../src/math/types.ts';
import { bindPositions } from '../../src/model/mesh/bind-space.ts';
import { seamsOf } from '../../src/model/mesh/seams.ts';
import { trianglesOf } from '../../src/model/mesh/triangles.ts';
import { bindWeights } from '../../src/solvers/bind/bind-weights.ts';
import { fitMaps } from '../../src/solvers/fit/fit-maps.ts';
import { transferWeights } from '../../src/solvers/transfer/transfer.ts';
import { weightsOf } from '../support/bindable.ts';
import { installedBlender, runBlender } from '../support/blender.ts';
import { open } from '../support/gltf.ts';
import { HOSE_LENGTH, hoseGlb } from '../support/hose.ts';
import { race, requireSame, rowOf, sized, SMALL } from './timing.ts';

const BONES = 64;
const SLEEVE_RADIUS = 0.16;
const ROUNDS = SMALL ? 1 : 5;
/** The two sides may give a vertex strongest bones that are this far apart along the chain. */
const BONES_APART = 2;
const SCRIPT = fileURLToPath(new URL('blender.py', import.meta.url));

/** Seams, trees and the like are cached by model, so a copy has to find them again. */
const uncached = (doc) => ({ ...doc, model: { ...doc.model } });

const SOLVERS = {
  bind: ({ body }) => bindWeights(uncached(body), { scope: { maxInfluences: 4 } }),
  transfer: ({ body, sleeve }) =>
    transferWeights(uncached(sleeve), { from: uncached(body), scope: { maxInfluences: 4 } }),
  fit: ({ body }) => fitMaps(uncached(body), { maxInfluences: 2 }),
};

const hosesOf = async (vertices) => ({
  body: await open(hoseGlb({ vertices, bones: BONES })),
  sleeve: await open(hoseGlb({ vertices, bones: BONES, radius: SLEEVE_RADIUS })),
});

/** With its seams welded, as an artist has it in Blender. A weight is a bone's number and a value. */
function welded(doc) {
  const leaders = [...new Set(seamsOf(doc.model).leaders)];
  const numberOf = new Map(leaders.map((leader, number) => [leader, number]));
  const corners = Array.from(trianglesOf(doc.model).corners, (leader) => numberOf.get(leader));
  const rows = weightsOf(doc);
  return {
    positions: leaders.map((leader) => toTriple(bindPositions(doc.model), 3 * leader)),
    triangles: Array.from({ length: corners.length / 3 }, (_, triangle) => toTriple(corners, 3 * triangle)),
    weights: leaders.map((leader) =>
      Object.entries(rows[leader]).map(([name, weight]) => [Number(name.replace('bone_', '')), weight]),
    ),
  };
}

function solveInBlender(solver, { body, sleeve }) {
  const jointAt = (joint) => [0, (HOSE_LENGTH * joint) / BONES, 0];
  const bones = Array.from({ length: BONES }, (_, bone) => [jointAt(bone), jointAt(bone + 1)]);
  const folder = mkdtempSync(join(tmpdir(), 'sinew-bench-'));
  const [input, output] = ['case.json', 'result.json'].map((name) => join(folder, name));
  try {
    const problem = { solver, rounds: ROUNDS, bones, body: welded(body), sleeve: welded(sleeve) };
    writeFileSync(input, JSON.stringify(problem));
    runBlender(SCRIPT, [input, output]);
    return JSON.parse(readFileSync(output, 'utf8'));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function besideBlender(id, hoses) {
  const peer = solveInBlender(id, hoses);
  const { weights } = welded(SOLVERS[id](hoses).doc);
  const strongest = weights.map((row) => row.reduce((a, b) => (b[1] > a[1] ? b : a))[0]);
  requireSame(id, strongest, peer.strongest, BONES_APART);
  const times = Array.from({ length: ROUNDS }, () => {
    const start = performance.now();
    SOLVERS[id](hoses);
    return performance.now() - start;
  });
  return rowOf(id, median(times), median(peer.times));
}

async function atTenTimes(id, few, many) {
  const solve = SOLVERS[id.replace('-scale', '')];
  const sides = [many, few].map((hoses) => () => solve(hoses));
  const { ours, peer } = await race(id, ...sides, { rounds: 3, warmUps: 1 });
  // Both for each 20,000 vertices.
  return rowOf(id, ours / 10, peer);
}

export async function solvers(ids) {
  const few = await hosesOf(sized(20_000));
  const many = await hosesOf(sized(200_000));
  const rows = [];
  for (const id of ids) {
    if (id.endsWith('-scale')) rows.push(await atTenTimes(id, few, many));
    else if (installedBlender()) rows.push(besideBlender(id, few));
    else console.error(`Blender is not installed, so the row "${id}" is left out.`);
  }
  return rows;
}
