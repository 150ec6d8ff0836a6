import type { JSX } from 'preact';
import { counted, listed } from '../../model/words.ts';
import type { ReloadQuestion } from '../../app/work/live-link.ts';
import { Button, Dialog } from '../widgets/widgets.tsx';
import { useWorkspace } from '../workspace-context.ts';

export function ReloadDialog({
  question: { painted, unmatched, orphans, answer },
}: {
  question: ReloadQuestion;
}): JSX.Element {
  const { name } = useWorkspace().editor.doc.value.model;
  return (
    <Dialog title="The file has changed" onClose={() => answer('later')}>
      <p>
        {name} was exported again, and you have painted {counted(painted, 'vertex', 'vertices')} here. Your
        paint can be carried over by bone name and nearest position. Either way, Undo brings back what you
        have now.
      </p>
      <p class={unmatched + orphans.length > 0 ? 'warning' : undefined}>
        {unmatched === 0
          ? 'Every painted vertex has a match.'
          : `${counted(unmatched, 'painted vertex has', 'painted vertices have')} no match in the new mesh.`}
        {orphans.length > 0 && ` No bone is left for ${listed(orphans)}.`}
      </p>
      <footer>
        <Button label="Not now" onClick={() => answer('later')} />
        <Button label="Use the file's weights" onClick={() => answer('replace')} />
        <Button label="Carry my paint over" primary onClick={() => answer('carry')} />
      </footer>
    </Dialog>
  );
}
