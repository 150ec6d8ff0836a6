// Influences on the GPU, laid out as `shaders/arena.wgsl` describes.
import { partOf, type Document } from '../model/document.ts';
import { PAGE_SIZE, pageCount } from '../model/weight-map.ts';
import { influencePage, type InfluencePage } from '../weights/influence-page.ts';
import type { PaletteLayout } from '../weights/palette.ts';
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
const layersFor = ({ widest }: InfluencePage): number => Math.max(Math.ceil(widest / 4), 1);

export class InfluenceArena {
  readonly batches: Batch[] = [];
  /** Whether pages have the further layer that bones without a map need. */
  readonly mapless: boolean;
  /** Whether any page has more than one layer of map values. */
  deep = false;

  readonly #resources: Resources;
  readonly #staging = new Uint32Array(2 * PLANE_WORDS);
  readonly #stagingValues = new Float32Array(this.#staging.buffer, 4 * PLANE_WORDS);

  /** `maxBytes` is the size of the largest binding. */
  constructor(device: GPUDevice, doc: Document, layout: PaletteLayout, mapless: boolean, maxBytes: number) {
    this.#resources = new Resources(device);
    this.mapless = mapless;
    const maxLayers = Math.floor(maxBytes / LAYER_BYTES);
    let [pages, layers, firstPage] = [[] as InfluencePage[], 0, 0];
    for (let number = 0; number < pageCount(doc.model.vertexCount); number++) {
      const page = influencePage(doc, number);
      const needed = layersFor(page) + Number(mapless);
      if (
        pages.length === MAX_PAGES ||
        (pages.length > 0 && (layers + needed) * (1 + SPARE_SHARE) > maxLayers)
      ) {
        this.#addBatch(doc, layout, firstPage, pages, maxLayers);
        [pages, layers, firstPage] = [[], 0, number];
      }
      pages.push(page);
      layers += needed;
    }
    if (pages.length > 0) this.#addBatch(doc, layout, firstPage, pages, Math.max(maxLayers, layers));
  }

  /** Uploads one page again. False if it has outgrown the spare room, when the arena must be built anew. */
  rewrite(doc: Document, layout: PaletteLayout, number: number): boolean {
    const batch = this.batches.findLast(({ firstPage }) => firstPage <= number)!;
    return this.#write(doc, layout, batch, number, influencePage(doc, number));
  }

  markAllDirty(): void {
    for (const { pages, dirty } of this.batches) pages.forEach((_, page) => dirty.add(page));
  }

  destroy(): void {
    this.#resources.destroy();
  }

  #addBatch(
    doc: Document,
    layout: PaletteLayout,
    firstPage: number,
    pages: InfluencePage[],
    maxLayers: number,
  ): void {
    const layers = pages.reduce((sum, page) => sum + layersFor(page) + Number(this.mapless), 0);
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
      dirtyList: resources.buffer('changed pages', GPUBufferUsage.STORAGE, 4 * pages.length),
      usedLayers: 0,
    };
    const endVertex = Math.min((firstPage + pages.length) * PAGE_SIZE, doc.model.vertexCount);
    resources.write(batch.table, 0, Uint32Array.of(firstPage * PAGE_SIZE, endVertex));
    pages.forEach((page, i) => this.#write(doc, layout, batch, firstPage + i, page));
    this.batches.push(batch);
  }

  #write(doc: Document, layout: PaletteLayout, batch: Batch, number: number, page: InfluencePage): boolean {
    const index = number - batch.firstPage;
    if (!batch.pages[index] || batch.pages[index].layers < layersFor(page)) {
      const place = { first: batch.usedLayers, layers: layersFor(page) };
      batch.usedLayers += place.layers + Number(this.mapless);
      if (batch.usedLayers * LAYER_BYTES > batch.arena.size) return false;
      batch.pages[index] = place;
      this.deep ||= place.layers > 1;
      this.#resources.write(batch.table, TABLE_START + 16 * index, Uint32Array.of(place.first, place.layers));
    }
    const { first, layers } = batch.pages[index];
    for (let layer = 0; layer < layers; layer++) {
      this.#stageLayer(doc, layout, number, page, layer);
      this.#resources.write(batch.arena, (first + layer) * LAYER_BYTES, this.#staging);
    }
    batch.dirty.add(index);
    return true;
  }

  #stageLayer(
    { model }: Document,
    layout: PaletteLayout,
    number: number,
    page: InfluencePage,
    layer: number,
  ): void {
    this.#staging.fill(0);
    let part = partOf(model, number * PAGE_SIZE);
    for (let offset = 0; offset < PAGE_SIZE; offset++) {
      const vertex = number * PAGE_SIZE + offset;
      if (vertex === part.firstVertex + part.vertexCount) part = partOf(model, vertex);
      const { mapped } = layout.bindings[part.binding];
      const from = page.starts[offset] + 4 * layer;
      for (let i = 0; i < 4 && from + i < page.starts[offset + 1]; i++) {
        this.#staging[4 * offset + i] = mapped.get(page.bones[from + i])!;
        this.#stagingValues[4 * offset + i] = page.values[from + i];
      }
    }
  }
}
