import {
  changedPages,
  EMPTY_MAP,
  expandPage,
  PAGE_SIZE,
  pageCount,
  type WeightMap,
} from '../model/weight-map.ts';
import { Resources } from './resources.ts';

/** Two floats for each vertex: the raw value of the map on show, and whether the vertex is selected. */
export class Marks {
  readonly buffer: GPUBuffer;

  readonly #resources: Resources;
  readonly #dense = new Float32Array(PAGE_SIZE);
  readonly #page = new Float32Array(2 * PAGE_SIZE);
  #map = EMPTY_MAP;
  #selection = EMPTY_MAP;

  constructor(device: GPUDevice, vertexCount: number) {
    this.#resources = new Resources(device);
    this.buffer = this.#resources.buffer(
      'marks',
      GPUBufferUsage.VERTEX,
      pageCount(vertexCount) * this.#page.byteLength,
    );
  }

  sync(map: WeightMap, selection: WeightMap): void {
    if (map === this.#map && selection === this.#selection) return;
    for (const number of changedPages(this.#map, map, changedPages(this.#selection, selection))) {
      [map, selection].forEach((source, lane) =>
        expandPage(source.get(number), this.#dense).forEach((value, i) => (this.#page[2 * i + lane] = value)),
      );
      this.#resources.write(this.buffer, number * this.#page.byteLength, this.#page);
    }
    [this.#map, this.#selection] = [map, selection];
  }

  destroy(): void {
    this.#resources.destroy();
  }
}
