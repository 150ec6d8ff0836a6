import { useSignal } from '@preact/signals';
import type { JSX } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import type { Exported } from '../formats/export.ts';
import { setRig } from '../edits/settings.ts';
import { STATE_CHOICES } from './display.ts';
import { bound, choice, toggle } from './field.ts';
import { Fields } from './fields.tsx';
import { download, stemOf } from './transfer.ts';
import { Button, Dialog } from './widgets.tsx';
import { useWorkspace } from './workspace.ts';

const LIMITS = [
  [undefined, 'No limit'] as const,
  ...[1, 2, 3, 4, 6, 8, 12, 16].map((count) => [count, `${count}`] as const),
];
const BITS = [
  [undefined, 'Full'],
  [16, '16 bits'],
  [8, '8 bits'],
] as const;

export function ExportDialog(): JSX.Element {
  const { editor, dialog, messages } = useWorkspace();
  const doc = editor.doc.value;
  const maxInfluences = useSignal<number | undefined>(undefined);
  const weightBits = useSignal<8 | 16 | undefined>(undefined);
  const { constraints, pose, keys, limbs } = doc.rig;
  const isPosed = constraints.length + pose.size + keys.length + limbs.length > 0;
  const bakeClips = useSignal(true);
  /** An export that waits for its losses to be accepted. Any change of settings withdraws it. */
  const lossy = useSignal<Exported | undefined>(undefined);
  useLayoutEffect(
    () => void (lossy.value = undefined),
    [doc, maxInfluences.value, weightBits.value, bakeClips.value],
  );

  const close = (): void => (dialog.value = undefined);
  const run = async (): Promise<void> => {
    const { exportGlb } = await import('../formats/export.ts');
    const settings = {
      state: doc.rig.state,
      maxInfluences: maxInfluences.value,
      weightBits: weightBits.value,
      bakeClips: isPosed && bakeClips.value,
    };
    const exported = lossy.value ?? exportGlb(doc, settings);
    if (exported.losses.length > 0 && !lossy.value) return void (lossy.value = exported);
    download(
      `${stemOf(doc.model.name)}-export.${/\.vrm$/i.test(doc.model.name) ? 'vrm' : 'glb'}`,
      exported.bytes,
    );
    close();
  };
  const saveRig = async (): Promise<void> => {
    const { writeRigFile } = await import('../formats/rig-file.ts');
    download(`${stemOf(doc.model.name)}.rig.json`, writeRigFile(doc.rig));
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
          choice('State', { value: doc.rig.state, set: (state) => setRig({ state }) }, STATE_CHOICES),
          choice('Influences', bound(maxInfluences), LIMITS, {
            hint: 'The strongest are kept on each vertex',
          }),
          choice('Precision', bound(weightBits), BITS, { hint: 'Whole-number weights always sum exactly' }),
          isPosed &&
            toggle('Bake rig into clips', bound(bakeClips), {
              hint: 'Constraints, posing and keys become ordinary clip keys',
            }),
        ]}
      />
      {lossy.value && (
        <p class="warning" role="alert">
          glTF cannot hold all of this. {lossy.value.losses.join(' ')}
        </p>
      )}
      <footer>
        <Button
          label="Rig file only"
          hint="Download the rig without mesh or maps, to use on a re-exported model"
          onClick={() => void saveRig().catch(fail)}
        />
        <Button label="Cancel" onClick={close} />
        <Button
          label={lossy.value ? 'Accept and export' : 'Export'}
          primary
          onClick={() => void run().catch(fail)}
        />
      </footer>
    </Dialog>
  );
}
