import { ROWS } from './rows.ts';

const figure = (value) => Number(value.toPrecision(3)).toLocaleString('en-US', { maximumFractionDigits: 3 });

export const duration = (milliseconds) =>
  milliseconds < 1 ? `${figure(1000 * milliseconds)} µs` : `${figure(milliseconds)} ms`;

/** Markdown, laid out as the formatter would leave it. */
export function markdownTable(lines) {
  const widths = lines[0].map((_, column) => Math.max(3, ...lines.map((cells) => cells[column].length)));
  const write = (cells) => `| ${cells.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`;
  const rule = widths.map((width) => '-'.repeat(width));
  return [lines[0], rule, ...lines.slice(1)].map(write).join('\n');
}

/** The table of docs/performance.md, then what the rows have to add. */
export function report(rows) {
  const cells = rows.map(({ id, ours, peer, ratio }) => [
    `\`${id}\``,
    duration(ours),
    duration(peer),
    ratio < 10 ? ratio.toFixed(2) : ratio.toFixed(0),
    String(ROWS[id].target ?? ''),
  ]);
  const notes = rows.filter(({ note }) => note).map(({ id, note }) => `- \`${id}\`: ${note}`);
  const table = markdownTable([['Row', 'Ours', "Peer's", 'Ratio', 'Target'], ...cells]);
  return [table, notes.join('\n')].join('\n\n').trim();
}
