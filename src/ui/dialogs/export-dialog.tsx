import { useSignal } from '@preact/signals';
import type { JSX } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { setRig } from '../../edits/settings.ts';
import type { ExportedFile } from '../../jobs/export.ts';
import { stemOf } from '../../model/names.ts';
import { describeFigures } from '../../solvers/fit/report.ts';
import { paneTitle } from '../../viewport/pane-title.ts';
import { cautionFor } from '../../weights/engine-weights.ts';
import { engineSkinning } from '../../weights/pane.ts';
import { engineFields } from '../inspector/engine-section.tsx';
import { bound, toggle } from '../../app/field.ts';
import { Fields } from '../widgets/fields.tsx';
import { download } from '../../app/work/download.ts';
import { Button, Dialog } from '../widgets/widgets.tsx';
import { useWorkspace } from '../workspace-context.ts';
import { useJobProgress } from './job-progress.ts';

export function ExportDialog(): JSX.Element {
  const { editor, display, dialog, jobs, messages, edit } = useWorkspace();
  const doc = editor.doc.value;
  const { constraints, pose, keys, limbs } = doc.rig;
  const isPosed = constraints.length + pose.size + keys.length + limbs.length > 0;
  // These are drafts, so that Cancel leaves the page as it was.
  const state = useSignal(doc.rig.state);
  const rules = useSignal(display.engine.value);
  const bakeClips = useSignal(true);
  const choices = [state.value, rules.value, bakeClips.value];
  /** An export that waits for its losses to be accepted. Any change of settings withdraws it. */
  const lossy = useSignal<ExportedFile | undefined>(undefined);
  useLayoutEffect(() => void (lossy.value = undefined), [doc, ...choices]);
  /** Set while an export is being made. A change of settings cancels that, and so does closing the dialog. */
  const running = useSignal<AbortController | undefined>(undefined);
  useLayoutEffect(() => () => running.peek()?.abort(), choices);
  const progress = useJobProgress();

  const close = (): void => (dialog.value = undefined);
  const engine = { ...rules.value, state: state.value };
  const settings = { ...engine, bakeClips: isPosed && bakeClips.value };
  const caution = cautionFor(engine);
  const keepChoices = (): void => {
    display.engine.value = rules.value;
    edit('State', setRig({ state: state.value }));
  };
  const run = async (): Promise<void> => {
    if (running.value) return;
    if (lossy.value) return deliver(lossy.value);
    running.value = new AbortController();
    const { signal } = running.value;
    const exported = await jobs.makeFile({ label: 'Export', name: 'export', settings, signal });
    running.value = undefined;
    if (signal.aborted) return;
    if (!exported) close();
    else if (exported.result.losses.length > 0) lossy.value = exported.result;
    else deliver(exported.result);
  };
  const deliver = ({ file, warnings, isVrm, figures }: ExportedFile): void => {
    const name = `${stemOf(doc.model.name)}-export.${isVrm ? 'vrm' : 'glb'}`;
    download(name, file);
    keepChoices();
    const exported = `Exported ${name}, from state ${paneTitle(engineSkinning(engine)).rule}.`;
    messages.tell(figures ? `${exported} ${describeFigures(figures)}` : exported);
    for (const warning of warnings)
      messages.offer(warning, { label: 'Open Checks', run: () => display.showTab('checks') });
    close();
  };
  const saveRig = async (): Promise<void> => {
    const { writeRigFile } = await import('../../formats/rig-file.ts');
    keepChoices();
    download(`${stemOf(doc.model.name)}.rig.json`, writeRigFile(editor.doc.peek().rig));
    close();
  };
  const fail = (error: unknown): void => {
    close();
    messages.fail(error);
  };
  return (
    <Dialog title="Export for an engine" onClose={close}>
      <p>
        A plain GLB with one state baked into ordinary weights. Everything that you did not change stays as it
        was.
      </p>
      <Fields
        of={[
          ...engineFields(bound(state), rules),
          isPosed &&
            toggle('Bake rig into clips', bound(bakeClips), {
              hint: 'Constraints, posing and keys become ordinary clip keys',
            }),
        ]}
      />
      {caution && <p class="note">{caution}</p>}
      {lossy.value && (
        <p class="warning" role="alert">
          glTF cannot hold all of this. {lossy.value.losses.join(' ')}
          {lossy.value.canFit && ' Set Method to Fit for the nearest weights that it can hold.'}
        </p>
      )}
      <footer>
        {progress === undefined ? (
          <Button
            label="Rig file only"
            hint="Download the rig without mesh or maps, to use on a re-exported model"
            onClick={() => void saveRig().catch(fail)}
          />
        ) : (
          <progress value={progress} aria-label="Export" />
        )}
        <Button label="Cancel" onClick={close} />
        <Button
          label={lossy.value ? 'Accept and export' : 'Export'}
          primary
          disabled={progress !== undefined}
          onClick={() => void run().catch(fail)}
        />
      </footer>
    </Dialog>
  );
}
