import { useComputed } from '@preact/signals';
import { sharedPrefix, sharedSuffix, withoutPrefix, withoutSuffix } from '../model/skeleton/shared-prefix.ts';
import { useWorkspace } from './workspace-context.ts';

/** Gives the name of a bone or a map as lists show it. Its full name belongs in the tooltip. */
export function useShortName(): (name: string) => string {
  const { editor, display } = useWorkspace();
  const skeleton = useComputed(() => editor.committed.value.model.skeleton).value;
  if (!display.layout.hidesPrefix.value) return (name) => name;
  const [prefix, suffix] = [sharedPrefix(skeleton), sharedSuffix(skeleton)];
  return (name) => withoutSuffix(withoutPrefix(name, prefix), suffix);
}
