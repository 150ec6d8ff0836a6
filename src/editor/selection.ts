import { batch, computed, signal, type ReadonlySignal } from '@preact/signals-core';
import { bonesOf, type Bone } from '../model/bones.ts';
import type { Document } from '../model/document.ts';
import { EMPTY_MAP, type WeightMap } from '../model/weight-map.ts';

/** What the artist is working on. It holds names, so whatever an undo removes simply stops being selected. */
export class Selection {
  /** The vertex in the probe. */
  readonly vertex = signal<number | null>(null);
  /** Non-zero on the vertices that brushes and operations are confined to. Empty confines nothing. */
  readonly vertices = signal<WeightMap>(EMPTY_MAP);
  readonly bone: ReadonlySignal<Bone | undefined>;
  /** The map to paint: the one chosen outright, or else the bone's. */
  readonly map: ReadonlySignal<string | undefined>;

  readonly #doc: ReadonlySignal<Document>;
  readonly #boneName = signal<string | undefined>(undefined);
  readonly #mapName = signal<string | undefined>(undefined);

  constructor(doc: ReadonlySignal<Document>) {
    this.#doc = doc;
    this.bone = computed(() =>
      this.#boneName.value === undefined ? undefined : bonesOf(doc.value).byName.get(this.#boneName.value),
    );
    this.map = computed(() => {
      const chosen = this.#mapName.value;
      return chosen !== undefined && doc.value.maps.has(chosen)
        ? chosen
        : (this.bone.value?.map ?? undefined);
    });
  }

  selectBone(name: string | undefined): void {
    batch(() => {
      this.#boneName.value = name;
      this.#mapName.value = undefined;
    });
  }

  /** A map that bones use is selected through the first of them. */
  selectMap(name: string): void {
    const user = bonesOf(this.#doc.value).byMap.get(name)?.[0];
    batch(() => {
      if (user || this.bone.value?.map !== null) this.#boneName.value = user?.name;
      this.#mapName.value = user ? undefined : name;
    });
  }

  clear(): void {
    batch(() => {
      this.selectBone(undefined);
      this.vertex.value = null;
      this.vertices.value = EMPTY_MAP;
    });
  }
}
