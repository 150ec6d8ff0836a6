import arenaShader from '../../shaders/arena.wgsl?raw';
import fieldsShader from '../../shaders/fields.wgsl?raw';
import influencesShader from '../../shaders/influences.wgsl?raw';
import inspectShader from '../../shaders/inspect.wgsl?raw';
import paletteShader from '../../shaders/palette.wgsl?raw';
import resolveShader from '../../shaders/resolve.wgsl?raw';
import skinShader from '../../shaders/skin.wgsl?raw';
import vertexShader from '../../shaders/vertex.wgsl?raw';
import { bonesOf } from '../model/skeleton/bones.ts';
import type { Document } from '../model/document.ts';
import type { Pose } from '../model/skeleton/pose.ts';
import { isBlended, STATES, type State } from '../model/rig.ts';
import { PAGE_SIZE } from '../model/weight-map.ts';
import { changedInfluences, settingsChanged } from '../weights/changes.ts';
import { paletteLayout, type PaletteLayout } from '../weights/palette.ts';
import { Backlog } from './backlog.ts';
import { boneRecords, rigRecord } from './bone-records.ts';
import { InfluenceArena, type Batch } from './influence-arena.ts';
import { defineKernel, WORKGROUP_SIZE } from './kernel.ts';
import { PaletteTexture } from './palette-texture.ts';
import { Resources } from './resources.ts';
import type { StoredVertices } from './stored-vertices.ts';
import { storedTangents, tangentsOf, VERTEX_BYTES, VertexUploader } from './vertices.ts';

const SHARED_SOURCES = [arenaShader, fieldsShader, influencesShader];
const SHARED_BINDINGS = ['uniform', 'read', 'uniform', 'read'] as const;
const resolveKernel = defineKernel(
  [...SHARED_SOURCES, resolveShader],
  [...SHARED_BINDINGS, 'write', 'read'],
  ['A', 'B', 'C', 'MAPLESS', 'PLAIN', 'BLENDS'],
);
const inspectKernel = defineKernel(
  [...SHARED_SOURCES, inspectShader],
  [...SHARED_BINDINGS, 'read', 'uniform', 'write'],
  ['BLENDS'],
);
const skinKernel = defineKernel(
  [...SHARED_SOURCES, vertexShader, paletteShader, skinShader],
  [...SHARED_BINDINGS, 'read', 'floatTexture', 'nearestSampler', 'read', 'write', 'write', 'write', 'write'],
  ['A', 'B', 'C', 'MAPLESS', 'DEEP', 'RAW', 'BLENDS', 'TANGENTS'],
);
// Each kernel's switches as bits, in the order of its list above. Bits 0 to 2 of resolve and skin are the states.
const RESOLVE_MAPLESS = 1 << 3;
const RESOLVE_PLAIN = 1 << 4;
const RESOLVE_BLENDS = 1 << 5;

const INSPECT_BLENDS = 1 << 0;

const SKIN_MAPLESS = 1 << 3;
const SKIN_DEEP = 1 << 4;
const SKIN_RAW = 1 << 5;
const SKIN_BLENDS = 1 << 6;
const SKIN_TANGENTS = 1 << 7;

export const GROUPS_PER_PAGE = PAGE_SIZE / WORKGROUP_SIZE;

/** What `readings` should hold: one bone's weight, by its node, or the total, or the bones' colours. */
export type Question = number | 'total' | 'colors';

/** What another kernel needs, to read a skin's weights. */
export interface ResolvedWeights {
  readonly doc: Document;
  /** Each with its bindings 0 to 4. The list is replaced whenever one of those is. */
  readonly batches: readonly { readonly batch: Batch; readonly shared: readonly GPUBuffer[] }[];
  readonly palette: GPUTextureView;
  readonly mapless: boolean;
  readonly raw: boolean;
  readonly blends: boolean;
}

/** States as bits, for `GpuSkin.skin`. */
export const stateBit = (state: State): number => 1 << STATES.indexOf(state);

/** As `PLAIN` in `shaders/fields.wgsl`. */
const isPlain = (doc: Document): boolean =>
  !doc.rig.fasterBones && bonesOf(doc).all.every(({ active, state, range }) => active && !state && !range);

/** One document's weights and skinned vertices on the GPU. It skins any of the three states in one dispatch. */
export class GpuSkin {
  /** Four words for each vertex, the first three of which answer the last `Question` for A, B and C. */
  readonly readings: GPUBuffer;
  /** Four words for each vertex: its tangent under A, B and C, and as stored. Empty if the model has none. */
  readonly tangents: GPUBuffer;
  /** Only the Shaded view needs them skinned. */
  needsTangents = true;

  readonly #resources: Resources;
  readonly #backlog = new Backlog();
  readonly #maxBytes: number;
  readonly #hasTangents: boolean;
  readonly #skinned: readonly GPUBuffer[];
  readonly #uniforms: Record<'rig' | 'question', GPUBuffer>;
  readonly #stored: StoredVertices;
  #doc: Document | undefined;
  #layout!: PaletteLayout;
  #arena: InfluenceArena | undefined;
  #slots: { palette: PaletteTexture; bones: GPUBuffer } | undefined;
  #groups: (ResolvedWeights['batches'][number] & Record<'resolve' | 'skin' | 'inspect', GPUBindGroup>)[] = [];
  #raw = false;
  /** As `BLENDS` in `shaders/fields.wgsl`. */
  #blends = false;
  /** The states whose weights are up to date, but for dirty pages. */
  #resolved = 0;
  #answered: Question | undefined;

  /** `states` are those that may be skinned, and `maxBytes` is the size of the largest binding. */
  constructor(
    stored: StoredVertices,
    {
      states = STATES,
      maxBytes = stored.device.limits.maxStorageBufferBindingSize,
    }: { states?: readonly State[]; maxBytes?: number } = {},
  ) {
    const resources = new Resources(stored.device);
    const { STORAGE, UNIFORM, VERTEX } = GPUBufferUsage;
    const perVertex = (label: string, needed = true): GPUBuffer =>
      resources.buffer(label, STORAGE | VERTEX, needed ? VERTEX_BYTES * stored.model.vertexCount : 0);
    this.#resources = resources;
    this.#stored = stored;
    this.#maxBytes = maxBytes;
    this.#skinned = STATES.map((state) => perVertex('skinned vertices', states.includes(state)));
    this.readings = perVertex('weight readings');
    this.#hasTangents = stored.model.parts.some(tangentsOf);
    this.tangents = perVertex('skinned tangents', this.#hasTangents);
    const uploader = new VertexUploader(resources, this.#backlog, stored.model);
    for (const part of stored.model.parts) {
      const tangents = tangentsOf(part);
      if (tangents) uploader.uploadPart(part, storedTangents(tangents), this.tangents, part.firstVertex);
    }
    this.#uniforms = {
      rig: resources.buffer('rig', UNIFORM, 16),
      question: resources.buffer('question', UNIFORM, 16),
    };
  }

  /** A `Vertex` of `shaders/vertex.wgsl` for each vertex. */
  vertices(state: State): GPUBuffer {
    return this.#skinned[STATES.indexOf(state)];
  }

  /** There are none until `sync` has returned true. */
  get weights(): ResolvedWeights {
    return {
      doc: this.#doc!,
      batches: this.#groups,
      palette: this.#slots!.palette.view,
      mapless: this.#arena!.mapless,
      raw: this.#raw,
      blends: this.#blends,
    };
  }

  /**
   * Uploads what differs from the last document, which must have the same model. Returns false if `deadline`, by
   * `performance.now()`, came first: it cannot skin until a later call has finished. With `raw`, missing weight
   * goes to the origin.
   */
  sync(doc: Document, deadline = Infinity, raw = false): boolean {
    this.#raw = raw;
    if (!this.#stored.sync(deadline) || !this.#backlog.work(deadline)) return false;
    if (doc !== this.#doc) this.#follow(doc);
    return this.#backlog.work(deadline);
  }

  #follow(doc: Document): void {
    const before = this.#doc;
    const oldLayout = this.#layout;
    const oldArena = this.#arena;
    const layout = paletteLayout(doc);
    this.#doc = doc;
    this.#layout = layout;
    this.#blends = bonesOf(doc).all.some((bone) => bone.active && isBlended(bone));
    const mapless = bonesOf(doc).mapless.length > 0;
    const reusable = before && oldLayout.numbering === layout.numbering && oldArena?.mapless === mapless;
    const pages = reusable ? changedInfluences(before, doc) : 'all';
    if (pages === 'all' || !oldArena!.rewrite(doc, pages)) {
      oldArena?.destroy();
      this.#arena = new InfluenceArena(this.#resources.device, this.#backlog, doc, this.#maxBytes);
    }
    const resized = oldLayout?.nodes.length !== layout.nodes.length;
    if (resized) this.#allocateSlots(doc, layout);
    if (resized || this.#arena !== oldArena) this.#backlog.add(() => this.#bind());
    // Painting a rigid part changes its rest slot's record and nothing else in the rig.
    this.#resources.write(this.#slots!.bones, 0, boneRecords(doc, layout));
    if (!before || layout !== oldLayout || settingsChanged(before, doc)) {
      this.#resources.write(this.#uniforms.rig, 0, rigRecord(doc.rig));
      this.#resolved = 0;
    }
  }

  /** Resolves the weights of the states whose bits are in `states`, then skins those of them that are in `linear`. */
  skin(pass: GPUComputePassEncoder, pose: Pose, states: number, question?: Question, linear = states): void {
    const { mapless, deep } = this.#arena!;
    this.resolve(pass, states);
    this.#stored.morphs.encode(pass, pose.morphWeights);
    this.#slots!.palette.upload(this.#layout, pose);
    const switches =
      (mapless ? SKIN_MAPLESS : 0) |
      (deep ? SKIN_DEEP : 0) |
      (this.#raw ? SKIN_RAW : 0) |
      (this.#blends ? SKIN_BLENDS : 0) |
      (this.#hasTangents && this.needsTangents ? SKIN_TANGENTS : 0);
    if (linear !== 0) {
      pass.setPipeline(skinKernel(this.#resources.device).pipeline(linear | switches));
      this.#dispatchAll(pass, 'skin');
    }
    if (question !== undefined) this.#inspect(pass, question);
  }

  /** Works out the weights of those states, on the pages that have changed. */
  resolve(pass: GPUComputePassEncoder, states: number): void {
    if (states & ~this.#resolved) this.#arena!.markAllDirty();
    for (let i = 0; i < this.#groups.length; i++) {
      const { batch, resolve } = this.#groups[i];
      if (batch.dirty.size === 0) continue;
      const switches =
        (this.#arena!.mapless ? RESOLVE_MAPLESS : 0) |
        (isPlain(this.#doc!) ? RESOLVE_PLAIN : 0) |
        (this.#blends ? RESOLVE_BLENDS : 0);
      this.#resources.write(batch.dirtyList, 0, Uint32Array.from(batch.dirty));
      pass.setPipeline(resolveKernel(this.#resources.device).pipeline(states | switches));
      pass.setBindGroup(0, resolve);
      pass.dispatchWorkgroups(GROUPS_PER_PAGE, batch.dirty.size);
      batch.dirty.clear();
      this.#answered = undefined;
      this.#resolved = states;
    }
  }

  destroy(): void {
    this.#arena?.destroy();
    this.#resources.destroy();
  }

  /** Does nothing while the question and the weights stay the same. */
  #inspect(pass: GPUComputePassEncoder, question: Question): void {
    if (question === this.#answered) return;
    this.#answered = question;
    const words = typeof question === 'number' ? [0, question] : [question === 'total' ? 1 : 2, 0];
    this.#resources.write(this.#uniforms.question, 0, Int32Array.from(words));
    pass.setPipeline(inspectKernel(this.#resources.device).pipeline(this.#blends ? INSPECT_BLENDS : 0));
    this.#dispatchAll(pass, 'inspect');
  }

  #dispatchAll(pass: GPUComputePassEncoder, kernel: 'skin' | 'inspect'): void {
    for (let i = 0; i < this.#groups.length; i++) {
      const groups = this.#groups[i];
      pass.setBindGroup(0, groups[kernel]);
      pass.dispatchWorkgroups(GROUPS_PER_PAGE, groups.batch.pages.length);
    }
  }

  #allocateSlots(doc: Document, layout: PaletteLayout): void {
    const resources = this.#resources;
    resources.free(this.#slots?.palette.texture);
    resources.free(this.#slots?.bones);
    this.#slots = {
      palette: new PaletteTexture(resources, layout.nodes.length),
      bones: resources.buffer('bones', GPUBufferUsage.STORAGE, boneRecords(doc, layout)),
    };
  }

  #bind(): void {
    const { device } = this.#resources;
    const { vertices, bindPoints } = this.#stored;
    const { rig, question } = this.#uniforms;
    const { palette, bones } = this.#slots!;
    this.#groups = this.#arena!.batches.map((batch) => {
      const shared = [batch.table, bindPoints, rig, bones, batch.arena];
      return {
        batch,
        shared,
        resolve: resolveKernel(device).bind([...shared, batch.dirtyList]),
        skin: skinKernel(device).bind([
          ...shared,
          palette.view,
          device.createSampler(),
          vertices,
          ...this.#skinned,
          this.tangents,
        ]),
        inspect: inspectKernel(device).bind([...shared, question, this.readings]),
      };
    });
  }
}
