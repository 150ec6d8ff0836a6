import { checkSkin } from '../checks/checks.ts';
import { findWorstPlaces } from '../checks/search/search.ts';
import type { Model } from '../model/document.ts';
import { messageOf } from '../model/input-error.ts';
import { EMPTY_MAP, type WeightMap } from '../model/weight-map.ts';
import type { FromChecker, ToChecker } from './checker.ts';

/** Progress is reported in steps of this size. */
const STEP = 0.01;

const post = (message: FromChecker, transfer: Transferable[] = []): void =>
  self.postMessage(message, { transfer });

let model: Model;
let maps = new Map<string, WeightMap>();
let fileMaps = new Map<string, WeightMap>();

function receive(message: ToChecker): void {
  if ('model' in message) {
    [maps, fileMaps] = [new Map(), new Map()];
    model = { ...message.model, fileMaps };
  } else if ('pages' in message) {
    const map = new Map(maps.get(message.name));
    for (const [number, page] of message.pages) {
      if (page) map.set(number, page);
      else map.delete(number);
    }
    maps = new Map(maps).set(message.name, map);
    if (message.of === 'fileMaps') fileMaps.set(message.name, map);
  } else {
    maps = new Map(message.names.map((name) => [name, maps.get(name) ?? EMPTY_MAP]));
    run(message);
  }
}

function run({ job, rig }: Extract<ToChecker, { job: unknown }>): void {
  const doc = { model, maps, rig };
  if ('check' in job) {
    const result = checkSkin(doc, job.check);
    return post(
      { result },
      result.map(({ vertices }) => vertices.buffer),
    );
  }
  let reported = 0;
  const onProgress = (progress: number): void => {
    if (progress - reported >= STEP) post({ progress: (reported = progress) });
  };
  post({ result: findWorstPlaces(doc, job.search, onProgress) });
}

self.addEventListener('message', ({ data }: MessageEvent<ToChecker>) => {
  try {
    receive(data);
  } catch (error) {
    post({ error: messageOf(error) });
  }
});
