import type { JSX } from 'preact';
import { shownOwnClip } from '../../app/clip-actions.ts';
import { number, text } from '../../app/field.ts';
import { renameClip, trimClip } from '../../edits/clips.ts';
import { frameText } from '../../model/frames.ts';
import { Fields } from '../widgets/fields.tsx';
import { Button, Dialog } from '../widgets/widgets.tsx';
import { useWorkspace } from '../workspace-context.ts';

/** The name and the frames of the own clip on show. Each change is a step that can be undone. */
export function ClipDialog(): JSX.Element | null {
  const workspace = useWorkspace();
  const clip = shownOwnClip(workspace);
  const rate = workspace.editor.playhead.rate.value;
  const close = (): void => void (workspace.dialog.value = undefined);
  if (!clip) return null;
  return (
    <Dialog title="Your clip" onClose={close}>
      <Fields
        of={[
          text('Name', { value: clip.name, set: (name) => renameClip(clip.name, name.trim()) }),
          ...(['start', 'end'] as const).map((side) =>
            number(
              side === 'start' ? 'First frame' : 'Last frame',
              {
                value: Number(frameText(clip[side], rate)),
                set: (frame) => trimClip(clip.name, { [side]: frame / rate }),
              },
              { step: 1 },
            ),
          ),
        ]}
      />
      <p class="note">
        It lasts {(clip.end - clip.start).toFixed(2)} s, and plays over{' '}
        {clip.base === null ? 'the default pose' : `"${clip.base}"`}.
      </p>
      <footer>
        <Button label="Done" primary onClick={close} />
      </footer>
    </Dialog>
  );
}
