import { isCorrective } from '../../constraints/kinds.ts';
import type { Document } from '../../model/document.ts';
import type { SearchSettings } from './search.ts';

/** Where a search looks. */
export type Scope = 'both' | 'clips' | 'sweep';

type Sources = Pick<SearchSettings, 'clips' | 'sweep'>;

export const searchedIn = (scope: Scope): Sources => ({ clips: scope !== 'sweep', sweep: scope !== 'clips' });

/** Whether anything there moves the skin. If not, finding no fault says nothing. */
export function hasPoses({ clips, rig, model }: Document, sources: Sources): boolean {
  const isPosed = rig.pose.size + rig.keys.length > 0 || !rig.constraints.every(isCorrective);
  return (
    (sources.clips && (clips.length > 0 || isPosed)) || (sources.sweep && model.skeleton.bones.length > 0)
  );
}
