// The one way in which map values change. Locks, seam twins and the binding of rigid parts are settled here.
import type { MapFacts } from '../brushes/row-rules.ts';
import { listOf } from '../math/lists.ts';
import { bonesOf } from '../model/skeleton/bones.ts';
import { partOf, type Document } from '../model/document.ts';
import { InputError } from '../model/input-error.ts';
import { RowReader, type Row } from '../model/rows.ts';
import { neighboursOf, seamsOf } from '../model/mesh/seams.ts';
import { EMPTY_MAP, valueAt, withValues } from '../model/weight-map.ts';
import { isRigid } from '../weights/bound-bones.ts';

/** Values stay far inside what a float can hold, however long a brush scales them up. */
const MAX_VALUE = 1e6;

/** A document's values as an edit sees them: a rigid part reads as 1 in the map of the bone that carries it. */
export class Values implements MapFacts {
  readonly #doc: Document;
  readonly #rows: RowReader;
  readonly #carrierMaps: (string | undefined)[];

  constructor(doc: Document) {
    this.#doc = doc;
    this.#rows = new RowReader(doc.maps);
    this.#carrierMaps = doc.model.bindings.map(({ carrier }, binding) => {
      const name = isRigid(doc, binding) ? bonesOf(doc).byNode.get(carrier)?.map : null;
      return typeof name === 'string' && this.uses(name) === 1 && !this.isLocked(name) ? name : undefined;
    });
  }

  readonly uses = (name: string): number =>
    bonesOf(this.#doc)
      .byMap.get(name)
      ?.filter((bone) => bone.active).length ?? 0;

  readonly isLocked = (name: string): boolean => this.#doc.rig.lockedMaps.includes(name);

  carrierMap(vertex: number): string | undefined {
    return this.#carrierMaps[partOf(this.#doc.model, vertex).binding];
  }

  value(name: string, vertex: number): number {
    return this.carrierMap(vertex) === name ? 1 : valueAt(this.#doc.maps.get(name) ?? EMPTY_MAP, vertex);
  }

  /** A seam leader's values, with a 0 for each map that only its twins have. */
  row(leader: number): Row {
    const row = this.#rows.read(leader);
    for (const twin of listOf(seamsOf(this.#doc.model).twins, leader).subarray(1)) {
      for (const name of this.#rows.read(twin).keys()) if (!row.has(name)) row.set(name, 0);
    }
    const carrier = this.carrierMap(leader);
    return carrier === undefined ? row : row.set(carrier, 1);
  }

  neighbours(leader: number): Uint32Array {
    return listOf(neighboursOf(this.#doc.model), leader);
  }

  /** Half the vertex and half its neighbours, since their mean alone would make a chequered map flicker. */
  around(name: string, leader: number): number {
    const neighbours = this.neighbours(leader);
    const own = this.value(name, leader);
    const pull = neighbours.reduce((sum, other) => sum + this.value(name, other) - own, 0);
    return own + pull / (2 * neighbours.length || 1);
  }
}

/** Gives the values to write on a seam leader and its twins. It sees the document as it was before the edit. */
export type RowRule = (leader: number, values: Values) => Iterable<readonly [name: string, value: number]>;

export function editRows(doc: Document, vertices: Iterable<number>, rule: RowRule): Document {
  const { model } = doc;
  const { leaders, twins } = seamsOf(model);
  const values = new Values(doc);
  const changes = new Map<string, [vertex: number, value: number][]>();
  const listFor = (name: string): [number, number][] => changes.get(name) ?? changes.set(name, []).get(name)!;
  const bound = new Set<number>();
  const bindRigid = (vertex: number): void => {
    const [name, { binding }] = [values.carrierMap(vertex), partOf(model, vertex)];
    if (name === undefined || bound.has(binding)) return;
    bound.add(binding);
    for (const part of model.parts.filter((candidate) => candidate.binding === binding)) {
      for (let i = 0; i < part.vertexCount; i++) listFor(name).push([part.firstVertex + i, 1]);
    }
  };

  const done = new Set<number>();
  for (const vertex of vertices) {
    if (done.has(leaders[vertex])) continue;
    done.add(leaders[vertex]);
    for (const [name, wanted] of rule(leaders[vertex], values)) {
      if (values.isLocked(name)) continue;
      const value = Math.fround(Math.max(-MAX_VALUE, Math.min(wanted, MAX_VALUE)));
      for (const twin of listOf(twins, leaders[vertex])) {
        if (value === values.value(name, twin)) continue;
        bindRigid(twin);
        listFor(name).push([twin, value]);
      }
    }
  }
  if (changes.size === 0) return doc;
  const maps = new Map(doc.maps);
  for (const [name, list] of changes) maps.set(name, withValues(maps.get(name) ?? EMPTY_MAP, list));
  return { ...doc, maps };
}

export function requireUnlocked(doc: Document, name: string): void {
  if (doc.rig.lockedMaps.includes(name))
    throw new InputError(`The map "${name}" is locked. Unlock it in the Maps list.`);
}
