import { counted } from '../model/words.ts';
import type { Finding, Severity } from './finding.ts';

export const countOf = (findings: readonly Finding[], severity: Severity): number =>
  findings.filter((finding) => finding.severity === severity).length;

/** One file's findings as plain text. */
export function writeReport(file: string, findings: readonly Finding[], shownOnly = false): string {
  const [errors, warnings] = [countOf(findings, 'error'), countOf(findings, 'warning')];
  const summary =
    errors + warnings === 0 ? 'clean' : `${counted(errors, 'error')}, ${counted(warnings, 'warning')}`;
  const lines = findings.map(
    ({ severity, check, message }) => `  ${severity.padEnd(8)} ${check.padEnd(16)} ${message}`,
  );
  return [`${file}${shownOnly ? ', without its hidden meshes' : ''}: ${summary}`, ...lines].join('\n');
}
