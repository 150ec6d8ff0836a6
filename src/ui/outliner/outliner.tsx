import { useComputed, useSignal } from '@preact/signals';
import { Search } from 'lucide';
import type { JSX } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { BoneTree } from './bone-tree.tsx';
import { MapList } from './map-list.tsx';
import { RigList } from './rig-list.tsx';
import { Button, Group, Icon } from '../widgets/widgets.tsx';
import { useWorkspace } from '../workspace-context.ts';
import './outliner.css';

const TABS = { Bones: BoneTree, Maps: MapList };

export function Outliner(): JSX.Element {
  const { editor, display } = useWorkspace();
  const tab = useSignal<keyof typeof TABS>('Bones');
  const search = useSignal('');
  const fileName = useComputed(() => editor.committed.value.model.name).value;
  useLayoutEffect(() => {
    search.value = '';
  }, [fileName]);
  const words = search.value.normalize().toLowerCase().split(/\s+/).filter(Boolean);
  const matches =
    words.length > 0
      ? (name: string) => words.every((word) => name.normalize().toLowerCase().includes(word))
      : undefined;
  const List = TABS[tab.value];
  return (
    <nav class="outliner" aria-label="Outliner">
      <Group label="Lists">
        {(Object.keys(TABS) as (keyof typeof TABS)[]).map((name) => (
          <Button label={name} pressed={tab.value === name} onClick={() => (tab.value = name)} />
        ))}
      </Group>
      <label class="search">
        <Icon of={Search} />
        <input
          type="search"
          placeholder="Search"
          aria-label="Search"
          value={search.value}
          onKeyDown={({ key, currentTarget }) => key === 'Enter' && currentTarget.blur()}
          onInput={({ currentTarget }) => (search.value = currentTarget.value)}
        />
      </label>
      <List matches={matches} />
      {display.mode.value === 'pose' && <RigList matches={matches} />}
    </nav>
  );
}
