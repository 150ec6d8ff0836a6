import { Command } from 'commander';
import { checkSkin } from '../checks/checks.ts';
import type { CheckOptions, Finding } from '../checks/finding.ts';
import { writeReport } from '../checks/report.ts';
import { messageOf } from '../model/input-error.ts';
import { openPath } from './files.ts';
import { printable, printError, weightsOption, wholeNumber, withWeights } from './options.ts';

/** How many of a finding's vertices the JSON lists. */
const LISTED_VERTICES = 100;

interface Options extends CheckOptions {
  readonly json?: boolean;
  readonly weights?: string;
}

interface Report {
  readonly file: string;
  readonly findings: readonly Finding[];
  /** Why the file could not be read. */
  readonly error?: string;
}

export const checkCommand = (): Command =>
  new Command('check')
    .description('report what is wrong with the weights of each file')
    .argument('<files...>', 'glTF, GLB, VRM or FBX files, or saved projects')
    .option('--json', 'print one JSON array')
    .option('--max-influences <count>', 'how many bones may move one vertex', wholeNumber(1), 4)
    .addOption(weightsOption())
    .action(checkFiles);

async function checkFiles(files: string[], options: Options): Promise<void> {
  const reports: Report[] = [];
  for (const file of files) {
    const report = await checkFile(file, options);
    if (report.error !== undefined) printError(report.error);
    else if (!options.json) console.log(printable(writeReport(file, report.findings)));
    reports.push({
      ...report,
      findings: report.findings.map((one) => ({ ...one, vertices: one.vertices.slice(0, LISTED_VERTICES) })),
    });
  }
  if (options.json)
    console.log(
      JSON.stringify(reports, (_, value: unknown) => (value instanceof Uint32Array ? [...value] : value)),
    );
  if (reports.some(({ error }) => error !== undefined)) process.exitCode = 2;
  else if (reports.some(({ findings }) => findings.some(({ severity }) => severity === 'error')))
    process.exitCode = 1;
}

async function checkFile(file: string, options: Options): Promise<Report> {
  try {
    const doc = await openPath(file);
    for (const notice of doc.model.notices) printError(`Note on ${file}: ${notice}`);
    return { file, findings: checkSkin(await withWeights(doc, options.weights, ` on ${file}`), options) };
  } catch (error) {
    return { file, findings: [], error: messageOf(error) };
  }
}
