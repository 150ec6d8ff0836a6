import type { JSX } from 'preact';
import type { Edit } from '../../edits/edit.ts';
import { endXray, showAll, unlockAll } from '../../edits/meshes.ts';
import { describePiece, findPieces } from '../../model/mesh/pieces.ts';
import { hidesAnything } from '../../model/mesh/visibility.ts';
import type { MeshSetting } from '../../model/rig.ts';
import { listed } from '../../model/words.ts';
import { Button } from '../widgets/widgets.tsx';
import { useWorkspace } from '../workspace-context.ts';
import './meshes.css';

/** Says that something is hidden, locked or X-rayed, and offers to end that. */
export function MeshNote(): JSX.Element | null {
  const { editor, edit } = useWorkspace();
  const doc = editor.committed.value;
  const sign = (setting: MeshSetting, state: string, label: string, end: Edit): JSX.Element | undefined => {
    const names = findPieces(doc.model, doc.rig[setting]).map(({ address }) => describePiece(address));
    if (names.length === 0) return undefined;
    return (
      <>
        <p title={listed(names)}>
          {names.length.toLocaleString('en')} {state}
        </p>
        <Button label={label} onClick={() => edit(label, end)} />
      </>
    );
  };
  const hidden =
    sign('isolatedMeshes', 'isolated', 'Show all', showAll) ??
    sign('hiddenMeshes', 'hidden', 'Show all', showAll);
  const signs = [
    hidesAnything(doc) && hidden,
    sign('lockedMeshes', 'locked', 'Unlock all meshes', unlockAll),
    sign('xrayMeshes', 'X-rayed', 'End X-ray', endXray),
  ];
  if (!signs.some(Boolean)) return null;
  return (
    <div class="floating mesh-note" role="group" aria-label="Hidden and locked meshes">
      {signs}
    </div>
  );
}
