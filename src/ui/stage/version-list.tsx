import type { JSX } from 'preact';
import { findVersion } from '../../app/panes/versions.ts';
import { Button } from '../widgets/widgets.tsx';
import { useWorkspace } from '../workspace-context.ts';

interface Props {
  readonly chosen: string;
  readonly onChoose: (id: string) => void;
}

export function VersionList({ chosen, onChoose }: Props): JSX.Element {
  const versions = useWorkspace().comparison.versions.value;
  const shown = findVersion(versions, chosen);
  return (
    <div class="versions" role="group" aria-label="Version">
      {versions.map(({ id, label, hint }) => (
        <div key={id}>
          <Button label={label} hint={hint} pressed={id === shown.id} onClick={() => onChoose(id)} />
        </div>
      ))}
    </div>
  );
}
