import { useComputed } from '@preact/signals';
import { sharedPrefix, withoutPrefix } from '../model/skeleton/shared-prefix.ts';
import { useWorkspace } from './workspace-context.ts';

/** Gives the name of a bone or a map as lists show it. Its full name belongs in the tooltip. */
export function useShortName(): (name: string) => string {
  const { editor, display } = useWorkspace();
  const prefix = useComputed(() =>
    display.layout.hidesPrefix.value ? sharedPrefix(editor.committed.value.model.skeleton) : '',
  ).value;
  return (name) => withoutPrefix(name, prefix);
}
