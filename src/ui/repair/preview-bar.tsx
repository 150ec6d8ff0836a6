import type { JSX } from 'preact';
import { Button } from '../widgets/widgets.tsx';
import { useWorkspace } from '../workspace-context.ts';
import './repair.css';

/** Says that the panes show a result that is not applied yet, and what it would change. */
export function PreviewBar(): JSX.Element | null {
  const { preview, comparison } = useWorkspace();
  const { job, progress, fault, description, showsBefore } = preview;
  if (!job.value) return null;
  const { summary, marked, shortfalls = [] } = description.value ?? {};
  return (
    <div class="floating preview-bar" role="group" aria-label="Preview">
      <div class="words" role="status" tabIndex={0}>
        <p>
          <b>
            {showsBefore.value ? 'Before' : 'Preview of'} {job.value.label}.
          </b>{' '}
          {summary} {marked && marked.vertices.length > 0 && marked.meaning}
        </p>
        {fault.value && <p class="fault">{fault.value}</p>}
        {shortfalls.map(({ text }) => (
          <p class="shortfall">{text}</p>
        ))}
      </div>
      {progress.value !== undefined && <progress value={progress.value} aria-label={job.value.label} />}
      <Button
        label="Before"
        hint="Show what was there before (hold \)"
        pressed={showsBefore.value}
        disabled={!description.value}
        onClick={() => comparison.flip(!showsBefore.value)}
      />
      <Button label="Cancel" hint="Cancel (Escape)" onClick={() => preview.close()} />
      <Button
        label="Apply"
        hint="Apply (Ctrl+Enter)"
        primary
        disabled={!preview.canApply.value}
        onClick={() => preview.apply()}
      />
    </div>
  );
}
