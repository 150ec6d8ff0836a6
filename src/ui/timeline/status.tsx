import type { JSX } from 'preact';
import { bonesOf } from '../../model/skeleton/bones.ts';
import { counted } from '../../model/words.ts';
import { summarize } from '../inspector/findings-section.tsx';
import { useWorkspace } from '../workspace-context.ts';

const LINK = { off: '', watching: 'Live', reading: 'Reloading…', waiting: 'Waiting for the file…' };

export function Status(): JSX.Element {
  const { editor, saving, link, checks, display } = useWorkspace();
  const doc = editor.committed.value;
  const { kind } = saving.autosave.status.value;
  const findings = checks.findings.value;
  const keeping = autosaveNote(kind, editor.unsaved.value);
  return (
    <div class="status">
      <p>
        <b title={doc.model.name}>{doc.model.name}</b>
        <span class={kind}>{[LINK[link.status.value], keeping].filter(Boolean).join(' · ')}</span>
      </p>
      <p>
        {doc.model.name &&
          `${counted(doc.model.vertexCount, 'vertex', 'vertices')} · ${counted(bonesOf(doc).all.length, 'bone')}`}
        {findings && (
          <button
            type="button"
            class={`verdict ${findings[0]?.severity}`}
            onClick={() => display.showChecks(true)}
          >
            {summarize(findings)}
          </button>
        )}
      </p>
    </div>
  );
}

function autosaveNote(kind: string, unsaved: boolean): string {
  if (kind === 'failed') return 'Autosave is off';
  if (!unsaved) return '';
  return kind === 'kept' ? 'Autosaved' : 'Autosaving…';
}
