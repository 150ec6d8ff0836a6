// What the Export dialog says and offers for each format, before anything is written.
import { useSignal } from '@preact/signals';
import type { JSX } from 'preact';
import { downloadBlenderAddOn } from '../../app/work/blender-add-on.ts';
import { askForFiles } from '../../app/work/picked-files.ts';
import { fbxOf, withFbx } from '../../formats/fbx/attachment.ts';
import { leftOutOfFbx } from '../../formats/fbx/left-out.ts';
import { checkFileSize } from '../../formats/open.ts';
import { messageOf } from '../../model/input-error.ts';
import { JobRunner } from '../../workers/runner.ts';
import { Button } from '../widgets/widgets.tsx';
import { useWorkspace } from '../workspace-context.ts';
import './export-notes.css';

/** Asks for the FBX of work that was saved without it, and keeps it with the work from then on. */
function MissingFbx(): JSX.Element {
  const { editor, edit } = useWorkspace();
  const fault = useSignal<string | undefined>(undefined);
  const isReading = useSignal(false);
  const take = async (file: File): Promise<void> => {
    const doc = editor.doc.peek();
    checkFileSize(file.name, file.size);
    const bytes = new Uint8Array(await file.arrayBuffer());
    await new JobRunner({ keepBelow: 0 }).run('matchFbx', doc, { name: file.name, bytes });
    if (editor.doc.peek().model === doc.model) edit('Add the FBX', (now) => withFbx(now, bytes));
  };
  const choose = (): void =>
    askForFiles((files) => {
      const all = [...files.values()];
      const file = all.find(({ name }) => /\.fbx$/i.test(name)) ?? all[0];
      fault.value = undefined;
      isReading.value = true;
      take(file)
        .catch((error: unknown) => (fault.value = messageOf(error)))
        .finally(() => (isReading.value = false));
    });
  return (
    <div class="export-note">
      <p>This work was saved without the FBX that it came from, so Sinew needs that file once.</p>
      {fault.value && (
        <p class="warning" role="alert">
          {fault.value}
        </p>
      )}
      <Button
        label={isReading.value ? 'Reading…' : 'Choose the FBX…'}
        disabled={isReading.value}
        onClick={choose}
      />
    </div>
  );
}

export function FbxNotes({ onChooseGlb }: { onChooseGlb: () => void }): JSX.Element | null {
  const doc = useWorkspace().editor.doc.value;
  if (!fbxOf(doc)) return <MissingFbx />;
  const leftOut = leftOutOfFbx(doc, true);
  if (leftOut.length === 0) return null;
  return (
    <div class="export-note">
      <p>The FBX will be without:</p>
      <ul>
        {leftOut.map((phrase) => (
          <li key={phrase}>{phrase}</li>
        ))}
      </ul>
      <Button label="Use GLB, which holds it all" onClick={onChooseGlb} />
    </div>
  );
}

export function BlenderNote(): JSX.Element {
  return (
    <div class="export-note">
      <p>
        In Blender, install the add-on from Preferences, then Add-ons. It sends a character here, and reads
        the weights back into its vertex groups.
      </p>
      <Button label="Download the Blender add-on" onClick={downloadBlenderAddOn} />
    </div>
  );
}
