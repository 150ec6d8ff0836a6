import type { Document } from '../../model/document.ts';
import { describeBind } from '../../solvers/bind/report.ts';
import { mappedBonesOf } from '../../solvers/region.ts';
import type { Workspace } from '../workspace.ts';
import type { PreviewJob } from './preview.ts';

export const bindableBoneNames = (doc: Document): string[] => mappedBonesOf(doc).map(({ name }) => name);

/** The ticked bones that can still take weight. */
export function tickedBones(doc: Document, ticked: readonly string[]): string[] {
  const isTicked = new Set(ticked);
  return bindableBoneNames(doc).filter((name) => isTicked.has(name));
}

export const bindJob = ({ repairs }: Workspace): PreviewJob<'bind'> => ({
  label: 'Bind',
  name: 'bind',
  settings(doc) {
    const bones = tickedBones(doc, repairs.bindBones.value);
    return { scope: repairs.scope.value, bones: bones.length > 0 ? bones : undefined };
  },
  describe: (result) => ({ summary: describeBind(result), shortfalls: result.shortfalls }),
});
