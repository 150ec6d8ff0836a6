import { counted } from '../model/words.ts';
import type { Finding } from './finding.ts';

/** One file's findings as plain text. */
export function writeReport(file: string, findings: readonly Finding[]): string {
  const [errors, warnings] = ['error', 'warning'].map(
    (kind) => findings.filter(({ severity }) => severity === kind).length,
  );
  const summary =
    errors + warnings === 0 ? 'clean' : `${counted(errors, 'error')}, ${counted(warnings, 'warning')}`;
  const lines = findings.map(
    ({ severity, check, message }) => `  ${severity.padEnd(8)} ${check.padEnd(16)} ${message}`,
  );
  return [`${file}: ${summary}`, ...lines].join('\n');
}
