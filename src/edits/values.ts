import type { MapFacts } from '../brushes/row-rules.ts';
import type { Lists } from '../math/lists.ts';
import { partOf, type Document } from '../model/document.ts';
import { neighboursOf, seamsOf } from '../model/mesh/seams.ts';
import { isBlended } from '../model/rig.ts';
import { RowReader, type Row } from '../model/rows.ts';
import { bonesOf } from '../model/skeleton/bones.ts';
import { isRigid } from '../weights/bound-bones.ts';

/** Stands where a map's number would, when there is no map. */
export const NO_MAP = -1;

/** A document's values as an edit sees them: a rigid part reads as 1 in the map of the bone that carries it. */
export class Values implements MapFacts {
  readonly #doc: Document;
  readonly #rows: RowReader;
  /** By binding. */
  readonly #carrierMaps: readonly number[];
  readonly #hasRigidParts: boolean;
  /** By map number, once asked for. */
  readonly #uses: (number | undefined)[] = [];
  readonly #locks: (boolean | undefined)[] = [];
  #twins: Lists | undefined;
  #neighbours: Lists | undefined;

  constructor(doc: Document) {
    this.#doc = doc;
    this.#rows = new RowReader(doc.maps);
    this.#carrierMaps = doc.model.bindings.map((_, binding) => this.#findCarrierMap(binding));
    this.#hasRigidParts = this.#carrierMaps.some((map) => map !== NO_MAP);
  }

  numberOf(name: string): number {
    return this.#rows.numberOf(name);
  }

  nameOf(map: number): string {
    return this.#rows.nameOf(map);
  }

  uses(map: number): number {
    return (this.#uses[map] ??= this.#countUses(map));
  }

  isLocked(map: number): boolean {
    return (this.#locks[map] ??= this.#doc.rig.lockedMaps.includes(this.nameOf(map)));
  }

  /** The map that reads as 1 on a vertex of a rigid part, or `NO_MAP`. */
  carrierMap(vertex: number): number {
    return this.#hasRigidParts ? this.#carrierMaps[partOf(this.#doc.model, vertex).binding] : NO_MAP;
  }

  value(map: number, vertex: number): number {
    return this.carrierMap(vertex) === map ? 1 : this.#rows.value(map, vertex);
  }

  /** Fills `out` with a seam leader's values, and a 0 for each map that only its twins have. */
  read(leader: number, out: Row): Row {
    this.#rows.read(leader, out);
    this.includeMaps(leader, out);
    const carrier = this.carrierMap(leader);
    if (carrier !== NO_MAP) out.set(carrier, 1);
    return out;
  }

  /** Includes in `row` each map that has a value on a seam leader or its twins. */
  includeMaps(leader: number, row: Row): void {
    const { starts, items } = (this.#twins ??= seamsOf(this.#doc.model).twins);
    this.#rows.includeMaps(leader, row);
    for (let i = starts[leader] + 1; i < starts[leader + 1]; i++) this.#rows.includeMaps(items[i], row);
    const carrier = this.carrierMap(leader);
    if (carrier !== NO_MAP) row.include(carrier);
  }

  /** The same for each of the leader's neighbours. */
  includeMapsAround(leader: number, row: Row): void {
    const { starts, items } = (this.#neighbours ??= neighboursOf(this.#doc.model));
    for (let i = starts[leader]; i < starts[leader + 1]; i++) this.includeMaps(items[i], row);
  }

  /** Half the vertex and half its neighbours, since their mean alone would make a chequered map flicker. */
  around(map: number, leader: number): number {
    const { starts, items } = (this.#neighbours ??= neighboursOf(this.#doc.model));
    const own = this.value(map, leader);
    const count = starts[leader + 1] - starts[leader];
    let pull = 0;
    for (let i = starts[leader]; i < starts[leader + 1]; i++) pull = pull + this.value(map, items[i]) - own;
    return count === 0 ? own : own + pull / (2 * count);
  }

  #countUses(map: number): number {
    const bones = bonesOf(this.#doc).byMap.get(this.nameOf(map)) ?? [];
    return bones.filter((bone) => bone.active && !isBlended(bone)).length;
  }

  #findCarrierMap(binding: number): number {
    const { carrier } = this.#doc.model.bindings[binding];
    if (carrier < 0 || !isRigid(this.#doc, binding)) return NO_MAP;
    const name = bonesOf(this.#doc).byNode.get(carrier)?.map;
    if (typeof name !== 'string') return NO_MAP;
    const map = this.numberOf(name);
    return this.uses(map) === 1 && !this.isLocked(map) ? map : NO_MAP;
  }
}
