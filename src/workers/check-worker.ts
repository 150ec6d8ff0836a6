import { checkSkin } from '../checks/checks.ts';
import { findWorstSpots } from '../checks/search/search.ts';
import type { Document, Model } from '../model/document.ts';
import { messageOf } from '../model/input-error.ts';
import { topologyOf } from '../model/mesh/topology.ts';
import { EMPTY_MAP, type WeightMap } from '../model/weight-map.ts';
import { alreadyNormalized } from '../weights/agreement.ts';
import { buffersIn } from './buffers.ts';
import type { FromChecker, ToChecker } from './checker.ts';

/** Progress is reported in steps of this size. */
const STEP = 0.01;

const post = (message: FromChecker, transfer: Transferable[] = []): void =>
  self.postMessage(message, { transfer });

let model: Model;
/** Whether the page has yet to get this model's topology. */
let isNew = false;
let maps = new Map<string, WeightMap>();
let fileMaps = new Map<string, WeightMap>();

function receive(message: ToChecker): void {
  if ('model' in message) {
    [maps, fileMaps] = [new Map(), new Map()];
    const parts = message.model.parts.map((part, i) => ({
      ...part,
      positions: new Float32Array(3 * part.vertexCount),
      indices: new Uint32Array(message.indexCounts[i]),
    }));
    model = { ...message.model, parts, fileMaps };
    isNew = true;
  } else if ('array' in message) {
    model.parts[message.part][message.array].set(message.values, message.at);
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

/** The checks need it anyway. Copies are made here and handed over, so that the page copies nothing. */
function shareTopology(doc: Document): void {
  for (const piece of topologyOf(doc)) {
    const topology = structuredClone(piece);
    post({ topology }, buffersIn(topology));
  }
}

function run({ job, rig, clips }: Extract<ToChecker, { job: unknown }>): void {
  const doc = { model, clips, maps, rig, source: new Uint8Array(), attachments: new Map() };
  if ('check' in job) {
    if (isNew) shareTopology(doc);
    isNew = false;
    const normalized = fileMaps.size > 0 && alreadyNormalized(doc);
    const result = { findings: checkSkin(doc, job.check), normalized };
    return post({ result }, buffersIn(result));
  }
  let reported = 0;
  const onProgress = (progress: number): void => {
    if (progress - reported >= STEP) post({ progress: (reported = progress) });
  };
  post({ result: findWorstSpots(doc, job.search, onProgress) });
}

self.addEventListener('message', ({ data }: MessageEvent<ToChecker>) => {
  try {
    receive(data);
  } catch (error) {
    post({ error: messageOf(error) });
  }
});
