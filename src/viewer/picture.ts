import { withVersion } from '../edits/earlier-version.ts';
import type { Opening, ViewerPane } from '../formats/share/review.ts';
import { plainPicture, type Picture } from '../gpu/frame.ts';
import type { Document } from '../model/document.ts';
import type { Pane } from '../weights/pane.ts';

/** How the panes are drawn: the view, its bone and its range, and the like. */
export type Look = Partial<Omit<Picture, 'doc' | 'panes' | 'reference'>>;

/** Other versions of the model take the pose of `doc`, so a handle moves them all. */
function paneIn(doc: Document, pane: ViewerPane): Pane {
  if (!pane.doc) return { ...pane, doc };
  return { ...pane, doc: pane.doc.model === doc.model ? withVersion(doc, pane.doc) : pane.doc };
}

export function pictureOf(
  doc: Document,
  { panes, reference = panes[0], look }: Pick<Opening<Look>, 'panes' | 'reference' | 'look'>,
): Picture {
  const plain = plainPicture(
    doc,
    panes.map((pane) => paneIn(doc, pane)),
  );
  return { ...plain, ...look, reference: paneIn(doc, reference) };
}
