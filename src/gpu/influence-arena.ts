// Influences on the GPU, laid out as `shaders/arena.wgsl` describes.
import { bonesOf } from '../model/skeleton/bones.ts';
import { type Document, type Model, partOf } from '../model/document.ts';
import { PAGE_SIZE } from '../model/weight-map.ts';
import {
  allSourcesOf,
  type InfluencePage,
  influencePage,
  type PageSources,
  sourcesOf,
  widestOf,
} from '../weights/influence-page.ts';
import { paletteLayout, type PaletteLayout } from '../weights/palette.ts';
import type { Backlog } from './backlog.ts';
import { Resources } from './resources.ts';

const PLANE_WORDS = 4 * PAGE_SIZE;
const LAYER_BYTES = 5 * 4 * PLANE_WORDS;
/** The length of a batch's page table. */
const MAX_PAGES = 1024;
const TABLE_START = 16;
/** A batch keeps this share of its layers, and a few more, for pages that outgrow theirs. */
const SPARE_SHARE = 0.25;
const SPARE_LAYERS = 16;

/** Consecutive pages whose layers fit one binding. Each batch is one dispatch. */
export interface Batch {
  readonly firstPage: number;
  /** For each page, how many layers it has for map values, and where they start. */
  readonly pages: { first: number; layers: number }[];
  readonly table: GPUBuffer;
  readonly arena: GPUBuffer;
  /** The pages whose weights are out of date, counted within the batch, and the buffer that lists them. */
  readonly dirty: Set<number>;
  readonly dirtyList: GPUBuffer;
  usedLayers: number;
}

/** Skinning always reads a first layer. */
const layersFor = (sources: PageSources): number => Math.max(Math.ceil(widestOf(sources) / 4), 1);

const staging = new Uint32Array(2 * PLANE_WORDS);
const stagingValues = new Float32Array(staging.buffer, 4 * PLANE_WORDS);

/** It is measured, allotted and filled as the backlog gets to each. */
export class InfluenceArena {
  readonly batches: Batch[] = [];
  /** Whether pages have the further layer that bones without a map need. */
  readonly mapless: boolean;
  /** Whether any page has more than one layer of map values. */
  deep = false;

  readonly #resources: Resources;
  readonly #backlog: Backlog;

  /** `maxBytes` is the size of the largest binding. */
  constructor(device: GPUDevice, backlog: Backlog, doc: Document, maxBytes: number) {
    this.#resources = new Resources(device);
    this.#backlog = backlog;
    this.mapless = bonesOf(doc).mapless.length > 0;
    const needs: number[] = [];
    for (const sources of allSourcesOf(doc)) backlog.add(() => needs.push(layersFor(sources)));
    backlog.add(() => this.#split(doc, needs, Math.floor(maxBytes / LAYER_BYTES)));
  }

  /** Uploads some pages again. False if one has outgrown the spare room, when the arena must be built anew. */
  rewrite(doc: Document, pages: ReadonlySet<number>): boolean {
    const batchOf = (number: number): Batch => this.batches.findLast(({ firstPage }) => firstPage <= number)!;
    for (const number of pages)
      if (!this.#makeRoom(batchOf(number), number, layersFor(sourcesOf(doc, number)))) return false;
    const layout = paletteLayout(doc);
    for (const number of pages) this.#backlog.add(() => this.#upload(doc, layout, batchOf(number), number));
    return true;
  }

  markAllDirty(): void {
    for (const { pages, dirty } of this.batches) pages.forEach((_, page) => dirty.add(page));
  }

  destroy(): void {
    this.#resources.destroy();
  }

  /** `needs` has each page's layers of map values. */
  #split(doc: Document, needs: readonly number[], maxLayers: number): void {
    let [first, layers] = [0, 0];
    needs.forEach((need, number) => {
      const whole = need + Number(this.mapless);
      if (
        number - first === MAX_PAGES ||
        (number > first && (layers + whole) * (1 + SPARE_SHARE) > maxLayers)
      ) {
        this.#addBatch(doc, first, needs.slice(first, number), maxLayers);
        [first, layers] = [number, 0];
      }
      layers += whole;
    });
    if (needs.length > 0) this.#addBatch(doc, first, needs.slice(first), maxLayers);
  }

  #addBatch(doc: Document, firstPage: number, needs: readonly number[], maxLayers: number): void {
    const layers = needs.reduce((sum, need) => sum + need + Number(this.mapless), 0);
    const capacity = Math.max(
      layers,
      Math.min(Math.ceil(layers * (1 + SPARE_SHARE)) + SPARE_LAYERS, maxLayers),
    );
    const resources = this.#resources;
    const batch: Batch = {
      firstPage,
      pages: [],
      table: resources.buffer('pages', GPUBufferUsage.UNIFORM, TABLE_START + 16 * MAX_PAGES),
      arena: resources.buffer('influences', GPUBufferUsage.STORAGE, capacity * LAYER_BYTES),
      dirty: new Set(),
      dirtyList: resources.buffer('changed pages', GPUBufferUsage.STORAGE, 4 * needs.length),
      usedLayers: 0,
    };
    const endVertex = Math.min((firstPage + needs.length) * PAGE_SIZE, doc.model.vertexCount);
    resources.write(batch.table, 0, Uint32Array.of(firstPage * PAGE_SIZE, endVertex));
    const layout = paletteLayout(doc);
    needs.forEach((need, i) => {
      this.#makeRoom(batch, firstPage + i, need);
      this.#backlog.add(() => this.#upload(doc, layout, batch, firstPage + i));
    });
    this.batches.push(batch);
  }

  #makeRoom(batch: Batch, number: number, layers: number): boolean {
    const index = number - batch.firstPage;
    if (batch.pages[index]?.layers >= layers) return true;
    batch.pages[index] = { first: batch.usedLayers, layers };
    batch.usedLayers += layers + Number(this.mapless);
    this.deep ||= layers > 1;
    return batch.usedLayers * LAYER_BYTES <= batch.arena.size;
  }

  #upload(doc: Document, layout: PaletteLayout, batch: Batch, number: number): void {
    const index = number - batch.firstPage;
    const { first, layers } = batch.pages[index];
    const page = influencePage(sourcesOf(doc, number));
    this.#resources.write(batch.table, TABLE_START + 16 * index, Uint32Array.of(first, layers));
    for (let layer = 0; layer < layers; layer++) {
      stageLayer(doc.model, layout, number, page, layer);
      this.#resources.write(batch.arena, (first + layer) * LAYER_BYTES, staging);
    }
    batch.dirty.add(index);
  }
}

function stageLayer(
  model: Model,
  { bindings }: PaletteLayout,
  number: number,
  page: InfluencePage,
  layer: number,
): void {
  staging.fill(0);
  let part = partOf(model, number * PAGE_SIZE);
  for (let offset = 0; offset < PAGE_SIZE; offset++) {
    const vertex = number * PAGE_SIZE + offset;
    if (vertex === part.firstVertex + part.vertexCount) part = partOf(model, vertex);
    const { mapped } = bindings[part.binding];
    const from = page.starts[offset] + 4 * layer;
    for (let i = 0; i < 4 && from + i < page.starts[offset + 1]; i++) {
      staging[4 * offset + i] = mapped.get(page.bones[from + i])!;
      stagingValues[4 * offset + i] = page.values[from + i];
    }
  }
}
