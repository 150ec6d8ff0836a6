import { useSignal, useSignalEffect } from '@preact/signals';
import type { JSX } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { runCommand } from './commands.ts';
import { ExportDialog } from './export-dialog.tsx';
import { Inspector } from './inspector.tsx';
import { KeysDialog } from './keys-dialog.tsx';
import { LeaveDialog } from './leave-dialog.tsx';
import { Outliner } from './outliner.tsx';
import { ReloadDialog } from './reload-dialog.tsx';
import { ShareDialog } from './share-dialog.tsx';
import { Stage } from './stage.tsx';
import { Timeline } from './timeline.tsx';
import { TopBar } from './top-bar.tsx';
import { droppedFiles } from './transfer.ts';
import { Mount } from './widgets.tsx';
import { WorkspaceContext, type Workspace } from './workspace.ts';

export function App({ workspace }: { workspace: Workspace }): JSX.Element {
  const { editor, display, files, keeper, link, dialog, messages } = workspace;
  const dragging = useSignal(false);
  useLayoutEffect(() => {
    // Captured, because lil-gui keeps key events to itself.
    const onKey = (event: KeyboardEvent): void => runCommand(workspace, event);
    addEventListener('keydown', onKey, true);
    return () => removeEventListener('keydown', onKey, true);
  }, [workspace]);
  useSignalEffect(() => {
    const { name } = editor.committed.value.model;
    document.title = name ? `${name} · Sinew` : 'Sinew';
  });

  const onDragOver = (event: DragEvent): void => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    dragging.value = true;
  };
  const onDrop = (event: DragEvent): void => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    dragging.value = false;
    droppedFiles(event.dataTransfer)
      .then((dropped) => files.openFiles(dropped))
      .catch((error: unknown) => messages.fail(error));
  };
  return (
    <WorkspaceContext.Provider value={workspace}>
      <div
        class="app"
        onDragOver={onDragOver}
        onDragLeave={(event) => (dragging.value &&= event.relatedTarget !== null)}
        onDrop={onDrop}
      >
        <TopBar />
        {display.leftPanel.value && <Outliner />}
        <Stage />
        {display.rightPanel.value && <Inspector />}
        <Timeline />
        {dragging.value && (
          <div class="drop-hint">
            Drop a glTF, GLB, VRM or FBX model or its folder, a file of clips, or a rig file
          </div>
        )}
        {dialog.value === 'export' && <ExportDialog />}
        {dialog.value === 'share' && <ShareDialog />}
        {dialog.value === 'keys' && <KeysDialog />}
        {keeper.question.value && <LeaveDialog question={keeper.question.value} />}
        {link.question.value && <ReloadDialog question={link.question.value} />}
        <Mount element={files.input} class="hidden" />
      </div>
    </WorkspaceContext.Provider>
  );
}
