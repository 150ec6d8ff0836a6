import { inspect } from '../checks/inspect.ts';
import { compileDossier } from '../checks/report-page/dossier.ts';
import { reportPage } from '../checks/report-page/page.ts';
import type { Scope } from '../checks/search/scope.ts';
import type { Document } from '../model/document.ts';
import { progressBetween, type OnProgress } from '../model/progress.ts';
import { withFit } from '../solvers/fit/engine-fit.ts';
import type { EngineSettings } from '../weights/engine-weights.ts';

/** The share of the progress that the search takes. */
const SEARCH_SHARE = 0.8;

export interface ReportSettings {
  readonly engine: EngineSettings;
  readonly scope: Scope;
}

export function run(doc: Document, settings: ReportSettings, onProgress: OnProgress): Blob {
  const engine = withFit(doc, settings.engine);
  const { findings, searched } = inspect(
    doc,
    engine,
    settings.scope,
    progressBetween(onProgress, 0, SEARCH_SHARE),
  );
  const onCompiled = progressBetween(onProgress, SEARCH_SHARE, 1);
  return new Blob([reportPage([compileDossier(doc, engine, { findings, searched: searched! }, onCompiled)])]);
}
