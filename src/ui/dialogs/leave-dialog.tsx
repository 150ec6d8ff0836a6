import type { JSX } from 'preact';
import type { LeaveQuestion } from '../../app/work/saving.ts';
import { Button, Dialog } from '../widgets/widgets.tsx';
import { useWorkspace } from '../workspace-context.ts';

export function LeaveDialog({
  question: { incoming, kept, answer },
}: {
  question: LeaveQuestion;
}): JSX.Element {
  const { name } = useWorkspace().editor.doc.value.model;
  return (
    <Dialog title="Unsaved changes" onClose={() => answer('stay')}>
      <p>
        Opening {incoming} closes {name}, which has changes that are not saved to a file.{' '}
        {kept ? 'They stay in this browser, under Open.' : 'Autosave is off, so they will be lost.'}
      </p>
      <footer>
        <Button label="Cancel" onClick={() => answer('stay')} />
        <Button label={kept ? 'Open anyway' : 'Discard and open'} onClick={() => answer('leave')} />
        <Button label="Save and open" primary onClick={() => answer('save')} />
      </footer>
    </Dialog>
  );
}
