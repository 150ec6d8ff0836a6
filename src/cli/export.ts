import { Command, Option } from 'commander';
import { firstMoment } from '../evaluate/evaluate.ts';
import { runJob } from '../jobs/jobs.ts';
import type { Document } from '../model/document.ts';
import type { State } from '../model/rig.ts';
import type { EngineSettings } from '../weights/engine-weights.ts';
import { engineSkinning, plainSkinning } from '../weights/pane.ts';
import { writeWhole } from './files.ts';
import { openModel, outputKind, printError, rigOption, stateOption, wholeNumber } from './options.ts';

interface ExportOptions {
  out: string;
  state?: State;
  rig?: string;
  maxInfluences?: number;
  weightBits?: '8' | '16';
  rawWeights?: boolean;
  bakeClips?: boolean;
  allowLoss?: boolean;
}

export const exportCommand = (): Command =>
  new Command('export')
    .description('write a plain GLB with one state baked into its weights, or a web page')
    .argument('<file>', 'a glTF, GLB, VRM or FBX file, or a saved project')
    .requiredOption('--out <path>', 'X.glb, or X.html')
    .addOption(stateOption())
    .addOption(rigOption())
    .option('--max-influences <count>', 'keep only the strongest on each vertex', wholeNumber(1))
    .addOption(new Option('--weight-bits <bits>', 'store weights as whole numbers').choices(['8', '16']))
    .option('--raw-weights', 'do not bring totals back to 1')
    .option('--bake-clips', "write the rig's constraints and keys into the clips")
    .option('--allow-loss', 'export even what glTF cannot hold')
    .action(exportFile);

async function exportFile(file: string, options: ExportOptions): Promise<void> {
  const kind = outputKind(options.out, ['.glb', '.vrm', '.html']);
  const doc = await openModel(file, options.rig);
  const engine: EngineSettings = {
    state: options.state ?? doc.rig.state,
    maxInfluences: options.maxInfluences,
    weightBits: options.weightBits && (options.weightBits === '8' ? 8 : 16),
    raw: options.rawWeights,
  };
  if (kind === '.html') return writeBlob(options.out, await webPage(doc, engine));
  const { file: glb, losses } = await runJob('export', doc, { ...engine, bakeClips: options.bakeClips });
  if (losses.length > 0) printError(`glTF cannot hold all of this. ${losses.join(' ')}`);
  if (losses.length === 0 || options.allowLoss) return writeBlob(options.out, glb);
  printError('Nothing was written. Add --allow-loss to accept that.');
  process.exitCode = 1;
}

const writeBlob = async (path: string, blob: Blob): Promise<void> =>
  writeWhole(path, [new Uint8Array(await blob.arrayBuffer())]);

async function webPage(doc: Document, engine: EngineSettings): Promise<Blob> {
  const { default: script } = await import('virtual:standalone');
  const { state, maxInfluences, weightBits, raw } = engine;
  const panes = [plainSkinning(state)];
  if (maxInfluences || weightBits || raw) panes.push(engineSkinning(engine));
  const moment = firstMoment(doc);
  return runJob('share', doc, { opening: { moment, playing: true, panes }, script });
}
