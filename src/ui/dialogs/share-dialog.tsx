import { useSignal } from '@preact/signals';
import { Camera, Clapperboard, Globe } from 'lucide';
import type { JSX } from 'preact';
import { useEffect, useMemo } from 'preact/hooks';
import { hidesAnything } from '../../model/mesh/visibility.ts';
import { stemOf } from '../../model/names.ts';
import { bound, choice } from '../../app/field.ts';
import { Fields } from '../widgets/fields.tsx';
import { recordVideo, takePicture, type VideoSettings } from '../../app/recording.ts';
import { download } from '../../app/work/download.ts';
import { Button, Dialog } from '../widgets/widgets.tsx';
import type { Workspace } from '../../app/workspace.ts';
import { useWorkspace } from '../workspace-context.ts';
import { useJobProgress } from './job-progress.ts';

const POSTER_HEIGHT = 600;
const HEIGHTS = [480, 720, 1080, 1440].map((height) => [height, `${height} pixels`] as const);

const dataUrlOf = (blob: Blob): Promise<string> =>
  new Promise((resolve, reject) => {
    const reader = Object.assign(new FileReader(), {
      onerror: reject,
      onload: () => resolve(reader.result as string),
    });
    reader.readAsDataURL(blob);
  });

/** Undefined if it failed or was cancelled. */
async function webPage(workspace: Workspace, signal: AbortSignal): Promise<Blob | undefined> {
  const { editor, viewport, skinnings, jobs } = workspace;
  const { camera } = viewport;
  const { chosenOrbit } = viewport.framer;
  const opening = {
    moment: editor.playhead.moment,
    playing: editor.playhead.playing.value,
    panes: skinnings.value,
    camera: chosenOrbit && { ...chosenOrbit, aspect: camera.width / camera.height },
  };
  const [poster, { default: script }] = await Promise.all([
    takePicture(workspace, POSTER_HEIGHT, 'image/jpeg').then(dataUrlOf),
    import('virtual:standalone'),
  ]);
  const settings = { opening, script, poster };
  const shared = await jobs.makeFile({ label: 'Share', name: 'share', settings, signal });
  return shared?.result;
}

export function ShareDialog(): JSX.Element {
  const workspace = useWorkspace();
  const { editor, dialog, messages } = workspace;
  const stem = stemOf(editor.doc.value.model.name);
  const height = useSignal(1080);
  const motion = useSignal<VideoSettings['motion']>(editor.playhead.canPlay ? 'clip' : 'turntable');
  /** From 0 to 1 for a video, and null for work of unknown length. */
  const progress = useSignal<number | null | undefined>(undefined);
  const closed = useMemo(() => new AbortController(), []);
  useEffect(() => () => closed.abort(), []);

  const close = (): void => (dialog.value = undefined);
  const run = (work: () => Promise<void>) => (): void => {
    progress.value = null;
    work()
      .catch((error: unknown) => messages.fail(error))
      .finally(() => closed.signal.aborted || close());
  };
  const record = async (): Promise<void> => {
    const settings = { motion: motion.value, height: height.value };
    const video = await recordVideo(
      workspace,
      settings,
      (fraction) => (progress.value = fraction),
      closed.signal,
    );
    if (video) download(stem + video.extension, video.bytes);
  };
  const sharePage = async (): Promise<void> => {
    const page = await webPage(workspace, closed.signal);
    if (page) download(`${stem}.html`, page);
  };
  const jobProgress = useJobProgress();
  const busy = progress.value !== undefined;
  return (
    <Dialog title="Share" onClose={close}>
      <p>
        One HTML file with the character and its rig, opening at this camera, pose and panes. Whoever gets it
        can drag the handles, offline and with nothing installed.
      </p>
      {hidesAnything(editor.committed.value) && <p>Hidden meshes are in the file, but are not drawn.</p>}
      <Button
        label="Download the web page"
        icon={Globe}
        worded
        primary
        disabled={busy}
        onClick={run(sharePage)}
      />
      <h3>Pictures</h3>
      <Fields
        of={[
          choice('Height', bound(height), HEIGHTS, { disabled: busy }),
          choice(
            'Video of',
            bound(motion),
            [
              ['clip', 'The clip'],
              ['turntable', 'A turntable'],
            ],
            { disabled: busy || !editor.playhead.canPlay },
          ),
        ]}
      />
      {busy ? (
        <footer>
          <progress value={progress.value ?? jobProgress} aria-label="Rendering" />
          <Button label="Cancel" onClick={close} />
        </footer>
      ) : (
        <footer>
          <Button
            label="Save a PNG"
            icon={Camera}
            worded
            onClick={run(async () => download(`${stem}.png`, await takePicture(workspace, height.value)))}
          />
          <Button label="Render a video" icon={Clapperboard} worded onClick={run(record)} />
        </footer>
      )}
    </Dialog>
  );
}
