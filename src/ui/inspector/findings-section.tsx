import { batch, useSignal } from '@preact/signals';
import { CircleAlert, FileText, Info, TriangleAlert, Wrench } from 'lucide';
import type { JSX } from 'preact';
import { CHECKS, titleOf } from '../../checks/checks.ts';
import type { Finding } from '../../checks/finding.ts';
import { countOf, writeReport } from '../../checks/report.ts';
import { stemOf } from '../../model/names.ts';
import { hidesAnything } from '../../model/mesh/visibility.ts';
import { mapOfOnes } from '../../model/weight-map.ts';
import { counted, listed } from '../../model/words.ts';
import { BUILT_IN } from '../../app/built-in.ts';
import { reportOutcome } from '../../app/report-outcome.ts';
import { download } from '../../app/work/download.ts';
import { Button, Icon, Section } from '../widgets/widgets.tsx';
import { useWorkspace } from '../workspace-context.ts';

const ICONS = { error: CircleAlert, warning: TriangleAlert, info: Info };

/** Such as "1 error, 2 warnings". Notes are left out, so that a clean character is quiet. */
export function summarize(findings: readonly Finding[], shownOnly: boolean): string {
  const parts = (['error', 'warning'] as const).flatMap((kind) => {
    const count = countOf(findings, kind);
    return count > 0 ? [counted(count, kind)] : [];
  });
  return parts.join(', ') || (shownOnly ? 'Shown: no faults' : 'No faults');
}

export function FindingsSection(): JSX.Element {
  const { checks, editor } = useWorkspace();
  const { name } = editor.committed.value.model;
  const chosen = useSignal<string | undefined>(undefined);
  const findings = checks.findings.value;
  const shownOnly = checks.shownOnly.value;
  const comparison = checks.comparison.value;
  return (
    <Section
      title="Findings"
      detail={findings && checks.current.value ? summarize(findings, shownOnly) : 'Checking…'}
    >
      {findings?.length === 0 && !shownOnly && <p class="note">Every check passes.</p>}
      {shownOnly && <p class="note">Hidden meshes were not checked.</p>}
      {name === BUILT_IN.name && (
        <p class="note">Rusty comes with faults on purpose. They are why the panes differ.</p>
      )}
      <ul class="results">
        {findings?.map((finding) => (
          <FindingRow
            key={titleOf(finding)}
            finding={finding}
            open={chosen.value === titleOf(finding)}
            onChoose={() => (chosen.value = titleOf(finding))}
          />
        ))}
      </ul>
      {findings && findings.length > 0 && (
        <div class="actions">
          <Button
            label="Save a report"
            icon={FileText}
            worded
            hint="The findings as a text file, to send on"
            disabled={!checks.current.value}
            onClick={() =>
              download(`${stemOf(name)}-findings.txt`, `${writeReport(name, findings, shownOnly)}\n`)
            }
          />
        </div>
      )}
      {comparison && comparison.fixed.length > 0 && (
        <p class="note">Fixed by the last export: {listed(comparison.fixed)}.</p>
      )}
    </Section>
  );
}

function FindingRow({
  finding,
  open,
  onChoose,
}: {
  finding: Finding;
  open: boolean;
  onChoose: () => void;
}): JSX.Element {
  const { editor, viewport, checks, engine, jobs, messages } = useWorkspace();
  const { selection } = editor;
  const { check, severity, count, message, vertices, bones } = finding;
  const { fix } = CHECKS[check];
  const show = (): void => {
    onChoose();
    batch(() => {
      selection.vertices.value = vertices.length > 0 ? mapOfOnes(vertices) : undefined;
      selection.vertex.value = vertices[vertices.length >> 1] ?? null;
      if (bones.length > 0) selection.selectBones(bones);
    });
    if (vertices.length > 0) viewport.framer.face(vertices);
    else viewport.framer.frame();
  };
  const repair = (): void => {
    const title = titleOf(finding);
    const selected = selection.vertices.value;
    void jobs.edit({
      label: fix!.label,
      name: 'fix',
      settings: () => ({ check, title, options: engine.value }),
      onDone({ found, shortfalls }, changedAnything) {
        if (!found) return messages.tell(`${title}: there is nothing left to fix.`);
        if (changedAnything && selection.vertices.value === selected) selection.clearVertices();
        const extent = changedAnything ? 'partly fixed' : 'not fixed';
        const where = hidesAnything(editor.doc.value) ? ' in what is shown' : '';
        reportOutcome(
          { editor, messages },
          `${title}: ${shortfalls.length > 0 ? extent : 'fixed'}${where}.`,
          shortfalls,
        );
      },
    });
  };
  return (
    <li class={severity}>
      <button type="button" aria-expanded={open} title={message} onClick={show}>
        <Icon of={ICONS[severity]} />
        <span>{titleOf(finding)}</span>
        {checks.comparison.value?.added.includes(titleOf(finding)) && <span class="badge">new</span>}
        <small>{count.toLocaleString('en')}</small>
      </button>
      {open && <p class="note">{message}</p>}
      {open && fix && (
        <div class="actions">
          <Button label={fix.label} icon={Wrench} worded disabled={!checks.current.value} onClick={repair} />
        </div>
      )}
    </li>
  );
}
