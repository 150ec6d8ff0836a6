import { checkShown } from '../checks/checks.ts';
import type { CheckOptions, Finding } from '../checks/finding.ts';
import type { Document } from '../model/document.ts';
import { alreadyNormalized } from '../weights/agreement.ts';

export interface Checked {
  readonly findings: Finding[];
  /** Whether the model has weights that already sum to 1, so that B equals C. */
  readonly normalized: boolean;
}

export const run = (doc: Document, options: CheckOptions): Checked => ({
  findings: checkShown(doc, options),
  normalized: doc.model.fileMaps.size > 0 && alreadyNormalized(doc),
});
