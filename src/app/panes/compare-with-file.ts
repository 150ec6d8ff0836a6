import { counted } from '../../model/words.ts';
import { askForFiles } from '../work/picked-files.ts';
import type { Workspace } from '../workspace.ts';
import { OTHER_FILE } from './versions.ts';

/** Asks for another file of the character. It goes in the pane at `index`, or else beside the working version. */
export function compareWithFile({ comparison, display, editor, messages }: Workspace, index?: number): void {
  const { file } = comparison;
  askForFiles((files) => {
    const show = (isOpen: boolean): void => {
      if (!isOpen) return;
      const { panes } = display;
      if (index !== undefined && index < panes.shown.value.length)
        panes.change(index, { version: OTHER_FILE });
      else panes.showBeforeAndAfter(editor.doc.value.rig.state, OTHER_FILE);
      const { name, vertexCount, notices } = file.other.value!.doc.model;
      const all = `All ${counted(vertexCount, 'vertex', 'vertices')} and every bone have a match.`;
      messages.tell([`Comparing with ${name}.`, file.unmatched.value.join(' ') || all, ...notices].join(' '));
    };
    file.open({ kind: 'files', files }).then(show, (error: unknown) => messages.fail(error));
  });
}
