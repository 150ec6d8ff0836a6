import { requireUnlocked } from '../edits/rows.ts';
import type { OperationReport, OperationSettings } from '../jobs/operation.ts';
import { InputError } from '../model/input-error.ts';
import { counted } from '../model/words.ts';
import type { Workspace } from './workspace.ts';

/** Runs an operation on whole maps as a job, and says what it did. */
export function runOperation(
  { editor, jobs, messages }: Pick<Workspace, 'editor' | 'jobs' | 'messages'>,
  label: string,
  settings: OperationSettings,
): Promise<void> {
  const { model } = editor.doc.value;
  const { map, selection } = settings.scope;
  return jobs.edit({
    label,
    name: 'operation',
    settings(doc) {
      if (map !== undefined && settings.operation.name !== 'mirror') requireUnlocked(doc, map);
      if (selection && doc.model !== model)
        throw new InputError(
          `${label} was for vertices of the model before it was reloaded. Select them again.`,
        );
      return settings;
    },
    onDone(report, changedAnything) {
      const text = describe(label, report, changedAnything);
      if (text !== '') messages.tell(text);
    },
  });
}

function describe(label: string, { changed, unmatched }: OperationReport, changedAnything: boolean): string {
  const vertices = (count: number): string => counted(count, 'vertex', 'vertices');
  const sentences = [
    !changedAnything && `${label} had nothing to change.`,
    changed > 0 && `${label} changed ${vertices(changed)}.`,
    unmatched > 0 && `Left alone for want of a mirror image: ${vertices(unmatched)}.`,
  ];
  return sentences.filter(Boolean).join(' ');
}
