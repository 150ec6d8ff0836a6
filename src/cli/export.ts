import { Command, Option } from 'commander';
import { firstMoment } from '../evaluate/evaluate.ts';
import { runJob } from '../jobs/jobs.ts';
import type { Document } from '../model/document.ts';
import type { State } from '../model/rig.ts';
import { cautionFor, type EngineSettings } from '../weights/engine-weights.ts';
import { engineSkinning, plainSkinning } from '../weights/pane.ts';
import { openModel, outputKind, printError, rigOption, stateOption, wholeNumber } from './options.ts';
import { checkOutput, forceOption } from './output.ts';
import { allowLossOption, MODEL_KINDS, writeBlob, writeModel } from './write-model.ts';

interface ExportOptions {
  out: string;
  state?: State;
  rig?: string;
  maxInfluences?: number;
  weightBits?: '8' | '16';
  rawWeights?: boolean;
  bakeClips?: boolean;
  allowLoss?: boolean;
  force?: boolean;
}

export const exportCommand = (): Command =>
  new Command('export')
    .description('write a plain GLB with one state baked into its weights, or a web page')
    .argument('<file>', 'a glTF, GLB, VRM or FBX file, or a saved project')
    .requiredOption('--out <path>', 'X.glb, X.vrm for a VRM, or X.html')
    .addOption(stateOption())
    .addOption(rigOption())
    .option('--max-influences <count>', 'keep only the strongest on each vertex', wholeNumber(1))
    .addOption(new Option('--weight-bits <bits>', 'store weights as whole numbers').choices(['8', '16']))
    .option('--raw-weights', 'do not bring totals back to 1')
    .option('--bake-clips', "write the rig's constraints and keys into the clips")
    .addOption(allowLossOption())
    .addOption(forceOption())
    .action(exportFile);

async function exportFile(file: string, options: ExportOptions): Promise<void> {
  const kind = outputKind(options.out, [...MODEL_KINDS, '.html']);
  // A plain model may be exported in place.
  await checkOutput(options, [options.rig, kind === '.html' ? file : undefined]);
  const doc = await openModel(file, options.rig);
  const engine: EngineSettings = {
    state: options.state ?? doc.rig.state,
    maxInfluences: options.maxInfluences,
    weightBits: options.weightBits && (options.weightBits === '8' ? 8 : 16),
    raw: options.rawWeights,
  };
  const caution = cautionFor(engine);
  if (caution) printError(`Warning: ${caution} Add --state c.`);
  if (kind === '.html') return writeBlob(options.out, await webPage(doc, engine));
  return writeModel(doc, { ...engine, bakeClips: options.bakeClips }, options);
}

async function webPage(doc: Document, engine: EngineSettings): Promise<Blob> {
  const { default: script } = await import('virtual:standalone');
  const { state, maxInfluences, weightBits, raw } = engine;
  const panes = [plainSkinning(state)];
  if (maxInfluences || weightBits || raw) panes.push(engineSkinning(engine));
  const moment = firstMoment(doc);
  return runJob('share', doc, { opening: { moment, playing: true, panes }, script });
}
