import type { Workspace } from '../workspace.ts';
import type { PaneChoice } from './choice.ts';
import { NOW, OTHER_FILE } from './versions.ts';

/** What another file has no match for, or why a pane looks like its neighbour, where that could be taken for a fault. */
export function noteOn({ checks, comparison }: Workspace, choice: PaneChoice): string | null {
  if (choice.version === OTHER_FILE) return comparison.file.unmatched.value.join(' ') || null;
  const { state, blending, engine } = comparison.skinningOf(choice);
  const isLikeB =
    state === 'c' && blending === 'linear' && !engine && choice.version === NOW && checks.normalized.value;
  return isLikeB ? 'Same as B: the weights sum to 1' : null;
}
