import { batch, computed, signal, type ReadonlySignal } from '@preact/signals-core';
import { bonesOf, type Bone } from '../model/skeleton/bones.ts';
import type { Document } from '../model/document.ts';
import type { Owner } from '../model/keys.ts';
import type { Constraint } from '../model/rig.ts';
import { findNode, skeletonOf } from '../model/skeleton/skeleton.ts';
import { visibilityOf } from '../model/mesh/visibility.ts';
import type { WeightMap } from '../model/weight-map.ts';
import { softened } from './soft-edge.ts';
import { countOnce, settled } from './vertex-sets.ts';
import { watch } from './watch.ts';

/** What can be picked. An owner is a bone, a control or a constraint's handle, and a piece is a row of the mesh list. */
export type Picked = 'vertices' | 'vertex' | 'owner' | 'piece';

/** What the artist is working on. It holds names, so whatever an undo removes simply stops being selected. */
export class Selection {
  /** The vertex in the probe. */
  readonly vertex = signal<number | null>(null);
  /**
   * 1 on the picked vertices. Undefined lets brushes and operations reach all, and empty none. Whatever is written
   * here gains its seam twins, and loses what is hidden.
   */
  readonly vertices = signal<WeightMap | undefined>(undefined);
  /** Of the picked vertices. Seam twins count once. */
  readonly count: ReadonlySignal<number>;
  /** How far the selection fades out along the surface, in metres. */
  readonly softEdge = signal(0);
  /**
   * How much of an edit each vertex takes: 1 on the picked vertices, falling to 0 across the soft edge.
   * Undefined when `vertices` is, and the same map when there is no soft edge.
   */
  readonly strengths: ReadonlySignal<WeightMap | undefined>;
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
  #picked: readonly Picked[] = [];
  #piece: (() => ArrayLike<number>) | undefined;
  /** The last two settled values of `vertices`. */
  #current: WeightMap | undefined;
  #previous: WeightMap | undefined;
  #probed: number | null = null;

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

    // These stay the same objects while weights are painted, so a stroke works out nothing again.
    const model = computed(() => doc.value.model);
    const visibility = computed(() => visibilityOf(doc.value));
    this.count = computed(() => (this.vertices.value ? countOnce(model.value, this.vertices.value) : 0));
    this.strengths = computed(() => {
      const picked = this.vertices.value;
      return picked && softened(model.value, visibility.value, picked, this.softEdge.value);
    });
    watch(
      () => [this.vertex.value, this.vertices.value, this.vertices.value && visibility.value],
      () => this.#settle(),
    );
    model.subscribe(() => (this.#current = this.#previous = undefined));
    // Another character may be a hundred times the size.
    computed(() => model.value.identity).subscribe(() => (this.softEdge.value = 0));
  }

  /** The kinds of thing that have been picked, the latest first. Some may have been deselected since. */
  get picked(): readonly Picked[] {
    return this.#picked;
  }

  /** The vertices of the mesh, material or shell that was last picked in the list. */
  get piece(): ArrayLike<number> | undefined {
    return this.#piece?.();
  }

  pickPiece(vertices: () => ArrayLike<number>): void {
    this.#piece = vertices;
    this.#notePick('piece');
  }

  /** Puts a vertex in the probe. It counts as picked even if it was there already. */
  probe(vertex: number | null): void {
    this.vertex.value = vertex;
    this.#notePick('vertex');
  }

  /** Goes back to the vertices that were selected before. Returns whether there were any. */
  reselect(): boolean {
    const previous = this.#previous;
    if (previous) this.vertices.value = previous;
    return previous !== undefined;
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
      this.#notePick('owner');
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
      this.#piece = undefined;
      this.deselectVertices();
    });
  }

  /** Lets brushes and operations reach all vertices again. The probe keeps its vertex. */
  deselectVertices(): void {
    this.vertices.value = undefined;
  }

  #notePick(kind: Picked): void {
    this.#picked = [kind, ...this.#picked.filter((other) => other !== kind)];
  }

  #settle(): void {
    const doc = this.#doc.value;
    const written = this.vertices.value;
    if (this.vertex.value !== this.#probed) this.#notePick('vertex');
    this.#probed = this.vertex.value;
    if (written !== this.#current) {
      this.#previous = this.#current ?? this.#previous;
      this.#notePick('vertices');
    }
    this.#current = written && settled(doc, written);
    // Hiding all that was selected must not leave the brush with nowhere to paint.
    if (written?.size && this.#current?.size === 0) this.#current = undefined;
    this.vertices.value = this.#current;
  }
}
