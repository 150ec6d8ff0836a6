import { useSignal } from '@preact/signals';
import { Camera, FileDiff, History, Pencil, Trash2, X } from 'lucide';
import type { JSX } from 'preact';
import { compareWithFile } from '../../app/panes/compare-with-file.ts';
import { removeSnapshot, revertTo, snapshotNow } from '../../app/panes/snapshot-actions.ts';
import { findVersion, OTHER_FILE, type VersionOption } from '../../app/panes/versions.ts';
import { renameSnapshot } from '../../edits/snapshots.ts';
import { TextInput } from '../widgets/inputs.tsx';
import { Button } from '../widgets/widgets.tsx';
import { useWorkspace } from '../workspace-context.ts';

interface Props {
  readonly pane: number;
  readonly chosen: string;
  readonly onChoose: (id: string) => void;
}

/** The versions that a pane can show. Snapshots are taken and looked after here too. */
export function VersionList({ pane, chosen, onChoose }: Props): JSX.Element {
  const workspace = useWorkspace();
  const versions = workspace.comparison.versions.value;
  const shown = findVersion(versions, chosen);
  return (
    <div class="versions" role="group" aria-label="Version">
      {versions.map((version) => (
        <VersionRow key={version.id} version={version} isShown={version === shown} onChoose={onChoose} />
      ))}
      <Button
        label="Take a snapshot"
        icon={Camera}
        worded
        hint="Keep the present weights and bone settings as a version (Shift+S)"
        onClick={() => snapshotNow(workspace)}
      />
      <Button
        label={workspace.comparison.file.isReading.value ? 'Reading…' : 'Compare with another file…'}
        icon={FileDiff}
        worded
        hint="Another export of this character, in any format"
        onClick={() => compareWithFile(workspace, pane)}
      />
    </div>
  );
}

interface RowProps extends Pick<Props, 'onChoose'> {
  readonly version: VersionOption;
  readonly isShown: boolean;
}

function VersionRow({ version, isShown, onChoose }: RowProps): JSX.Element {
  const workspace = useWorkspace();
  const isRenaming = useSignal(false);
  const { id, label, hint, snapshot, weights } = version;
  return (
    <div>
      {snapshot && isRenaming.value ? (
        <TextInput
          label={`New name of ${label}`}
          shown={label}
          onType={(name) => workspace.editor.changeSnapshots(renameSnapshot(snapshot.id, name))}
          onClose={() => (isRenaming.value = false)}
        />
      ) : (
        <Button label={label} hint={hint} pressed={isShown} onClick={() => onChoose(id)} />
      )}
      {snapshot && (
        <>
          <Button label={`Rename ${label}`} icon={Pencil} onClick={() => (isRenaming.value = true)} />
          <Button
            label={`Delete ${label}`}
            icon={Trash2}
            onClick={() => removeSnapshot(workspace, snapshot)}
          />
        </>
      )}
      {id === OTHER_FILE && (
        <Button label={`Close ${label}`} icon={X} onClick={() => workspace.comparison.file.close()} />
      )}
      {weights && (
        <Button
          label={`Go back to ${label}`}
          icon={History}
          hint={`Go back to the weights and bone settings of "${label}"`}
          onClick={() => revertTo(workspace, version)}
        />
      )}
    </div>
  );
}
