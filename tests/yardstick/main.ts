// Runs the solvers' yardstick on the build, and fails if a figure has fallen below what docs/repair.md reports.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

const MEASURES = ['mean', 'worst', 'rough', 'lowestMean'];
/** The yardstick rounds to hundredths, so the least change can move a figure by one of them. */
const ROUNDING = 0.011;

/** The rows of the doc's table, each a trial's name and its figures. */
function reportedFigures() {
  const rows = readFileSync('docs/repair.md', 'utf8').matchAll(/^\| `(\w+)` +\|.*?\|((?: [\d.]+ +\|){4})$/gm);
  return [...rows].map(([, trial, cells]) => ({ trial, figures: cells.match(/[\d.]+/g).map(Number) }));
}

const [runner] = process.argv.slice(2);
const trials = reportedFigures();
if (trials.length === 0) throw new Error('docs/repair.md has no table of figures.');
for (const { trial, figures } of trials) {
  const output = execFileSync(process.execPath, [runner, trial], { encoding: 'utf8' });
  const measured = JSON.parse(output.trim().split('\n').at(-1));
  console.log(trial, measured);
  MEASURES.forEach((measure, column) => {
    if (measured[measure] >= figures[column] - ROUNDING) return;
    console.error(`${trial}: ${measure} is ${measured[measure]}, and was ${figures[column]}.\n${output}`);
    process.exitCode = 1;
  });
}
