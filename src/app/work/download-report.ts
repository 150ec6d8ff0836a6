import { stemOf } from '../../model/names.ts';
import type { Workspace } from '../workspace.ts';
import { download } from './download.ts';

/** It looks in the poses that the search is set to, with the present engine settings. */
export async function downloadReport({ jobs, checks, engine, messages }: Workspace): Promise<void> {
  const settings = { engine: engine.value, scope: checks.scope.value };
  const made = await jobs.makeFile({ label: 'Report', name: 'report', settings });
  if (!made) return;
  const name = `${stemOf(made.doc.model.name)}-report.html`;
  download(name, made.result);
  messages.tell(`Downloaded ${name}.`);
}
