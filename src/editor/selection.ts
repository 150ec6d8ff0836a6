import { batch, computed, signal, type ReadonlySignal } from '@preact/signals-core';
import { bonesOf, type Bone } from '../model/skeleton/bones.ts';
import type { Document } from '../model/document.ts';
import type { Owner } from '../model/keys.ts';
import type { Constraint } from '../model/rig.ts';
import { findNode, skeletonOf } from '../model/skeleton/skeleton.ts';
import type { WeightMap } from '../model/weight-map.ts';

/** What the artist is working on. It holds names, so whatever an undo removes simply stops being selected. */
export class Selection {
  /** The vertex in the probe. */
  readonly vertex = signal<number | null>(null);
  /** 1 on the picked vertices. Undefined lets brushes and operations reach all, and empty none. */
  readonly vertices = signal<WeightMap | undefined>(undefined);
  /**
   * How much of an edit each vertex takes: 1 on the picked vertices, falling to 0 across the soft edge.
   * Undefined when `vertices` is, and the same map when there is no soft edge.
   */
  readonly strengths: ReadonlySignal<WeightMap | undefined> = computed(() => this.vertices.value);
  /** Whether there is a selection of vertices, even an empty one. */
  readonly hasVertices = computed(() => this.vertices.value !== undefined);
  /** In the order that they were chosen. `bone` is the last. */
  readonly bones: ReadonlySignal<readonly Bone[]>;
  readonly bone: ReadonlySignal<Bone | undefined>;
  /** The map to paint: the one chosen outright, or else the bone's. */
  readonly map: ReadonlySignal<string | undefined>;
  readonly constraint: ReadonlySignal<Constraint | undefined>;
  /** What is being posed and keyed: the constraint, or else the bone or control. */
  readonly owner: ReadonlySignal<Owner | undefined>;
  /** The id of the owner's handle that has the gizmo. If undefined, the owner's main handle has it. */
  readonly handle = signal<string | undefined>(undefined);

  readonly #doc: ReadonlySignal<Document>;
  readonly #nodeNames = signal<readonly string[]>([]);
  readonly #mapName = signal<string | undefined>(undefined);
  readonly #constraintName = signal<string | undefined>(undefined);

  constructor(doc: ReadonlySignal<Document>) {
    this.#doc = doc;
    const byName = computed(() => bonesOf(doc.value).byName);
    this.bones = computed(() => this.#nodeNames.value.flatMap((name) => byName.value.get(name) ?? []));
    this.bone = computed(() => this.bones.value.at(-1));
    this.map = computed(() => {
      const chosen = this.#mapName.value;
      return chosen !== undefined && doc.value.maps.has(chosen)
        ? chosen
        : (this.bone.value?.map ?? undefined);
    });
    this.constraint = computed(() =>
      doc.value.rig.constraints.find(({ name }) => name === this.#constraintName.value),
    );
    this.owner = computed(() => {
      if (this.constraint.value) return { owner: 'constraint', name: this.constraint.value.name };
      const name = this.#nodeNames.value.findLast(
        (one) => findNode(skeletonOf(doc.value), one) !== undefined,
      );
      return name === undefined ? undefined : { owner: 'bone', name };
    });
  }

  /** A control is selected as a bone is. */
  selectBone(name: string | undefined): void {
    this.selectBones(name === undefined ? [] : [name]);
  }

  selectBones(names: readonly string[]): void {
    batch(() => {
      this.#nodeNames.value = names;
      this.#mapName.value = undefined;
      this.selectConstraint(undefined);
    });
  }

  /** Adds it to the selected bones, or takes it out. */
  toggleBone(name: string): void {
    const names = this.bones.value.map((bone) => bone.name);
    this.selectBones(names.includes(name) ? names.filter((other) => other !== name) : [...names, name]);
  }

  /** The bones stay selected, so that their weights stay on show. */
  selectConstraint(name: string | undefined, handle?: string): void {
    batch(() => {
      this.#constraintName.value = name;
      this.handle.value = handle;
    });
  }

  /** If any bones use the map, this selects the first of those bones. */
  selectMap(name: string): void {
    const user = bonesOf(this.#doc.value).byMap.get(name)?.[0];
    batch(() => {
      if (user || this.bone.value?.map !== null) this.selectBone(user?.name);
      this.#mapName.value = user ? undefined : name;
    });
  }

  clear(): void {
    batch(() => {
      this.selectBone(undefined);
      this.clearVertices();
    });
  }

  clearVertices(): void {
    batch(() => {
      this.vertex.value = null;
      this.deselectVertices();
    });
  }

  /** Lets brushes and operations reach all vertices again. The probe keeps its vertex. */
  deselectVertices(): void {
    this.vertices.value = undefined;
  }
}
