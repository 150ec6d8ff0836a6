import { useWorkspace } from '../workspace-context.ts';

/** How far the open dialog's job is, from 0 to 1. Undefined until one has lasted long enough to be shown. */
export function useJobProgress(): number | undefined {
  const job = useWorkspace().jobs.shown.value.find(({ inDialog }) => inDialog);
  return job?.fraction.value;
}
