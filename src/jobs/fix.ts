import { fixFor, runCheck, titleOf } from '../checks/checks.ts';
import type { CheckId, CheckOptions } from '../checks/finding.ts';
import { Survey } from '../checks/survey.ts';
import type { Document } from '../model/document.ts';
import { progressBetween, type OnProgress } from '../model/progress.ts';
import type { Edited } from './jobs.ts';

/** The share of the progress that finding the fault takes. */
const SURVEY_SHARE = 0.5;

export interface FixSettings {
  readonly check: CheckId;
  /** The finding's title, which tells it from the check's other findings. */
  readonly title: string;
  readonly options: CheckOptions;
}

/** The fault is found anew, so a fix that waited its turn or is run again never acts on a stale list of vertices. */
export function run(
  doc: Document,
  settings: FixSettings,
  onProgress: OnProgress,
): Edited & { found: boolean } {
  const { check, title, options } = settings;
  const survey = new Survey(doc, progressBetween(onProgress, 0, SURVEY_SHARE));
  const finding = runCheck(check, survey, options).find((one) => titleOf(one) === title);
  const fix = finding && fixFor(finding, options);
  if (!fix) return { doc, found: false };
  return { doc: fix(doc, progressBetween(onProgress, SURVEY_SHARE, 1)), found: true };
}
