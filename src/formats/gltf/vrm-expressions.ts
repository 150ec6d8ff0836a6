import { memoized } from '../../model/memoized.ts';
import type { Expression, ExpressionBind } from '../../model/scene.ts';
import type { Gltf } from './glb.ts';
import { extensionOf } from './lookup.ts';
import type { Hierarchy } from './nodes.ts';

/** Version 0 gives weights in percent. */
const PERCENT = 100;

interface Vrm0 {
  readonly blendShapeMaster?: { readonly blendShapeGroups?: unknown };
}

interface Vrm1 {
  readonly expressions?: Partial<Record<'preset' | 'custom', Record<string, Entry | null>>>;
}

type Entry = Readonly<Record<string, unknown>>;

const entriesIn = (list: unknown): Entry[] =>
  Array.isArray(list)
    ? list.filter((entry): entry is Entry => typeof entry === 'object' && entry !== null)
    : [];

/** A VRM's expressions, as far as they move morph targets. Entries that make no sense are left out. */
export function readVrmExpressions(json: Gltf, { nodes, places }: Hierarchy): Expression[] {
  const bindsOf = (
    fileNodes: readonly unknown[],
    { index, weight }: Entry,
    full: number,
  ): ExpressionBind[] => {
    if (typeof index !== 'number' || typeof weight !== 'number' || !Number.isFinite(weight)) return [];
    return fileNodes
      .map((fileNode) => (typeof fileNode === 'number' ? places[fileNode] : -1))
      .filter((node) => nodes[node]?.morphWeights[index] !== undefined)
      .map((node) => ({ node, target: index, share: weight / full }));
  };

  const groups = entriesIn(extensionOf<Vrm0>(json, 'VRM')?.blendShapeMaster?.blendShapeGroups);
  const nodesByMesh = new Map<unknown, number[]>();
  json.nodes?.forEach(({ mesh }, node) => memoized(nodesByMesh, mesh, () => []).push(node));
  const version0 = groups.map(({ name, presetName, binds }) => ({
    name: [name, presetName].find((text): text is string => typeof text === 'string' && text !== '') ?? '',
    binds: entriesIn(binds).flatMap((bind) => bindsOf(nodesByMesh.get(bind.mesh) ?? [], bind, PERCENT)),
  }));

  const { preset, custom } = extensionOf<Vrm1>(json, 'VRMC_vrm')?.expressions ?? {};
  const version1 = Object.entries({ ...preset, ...custom }).map(([name, expression]) => ({
    name,
    binds: entriesIn(expression?.morphTargetBinds).flatMap((bind) => bindsOf([bind.node], bind, 1)),
  }));
  return [...version0, ...version1].filter(({ name, binds }) => name !== '' && binds.length > 0);
}
