import { same } from '../../edits/settings.ts';
import { poseAt } from '../../evaluate/evaluate.ts';
import type { Viewpoint } from '../../formats/share/review.ts';
import type { Viewport } from '../../viewport/viewport.ts';
import type { Workspace } from '../workspace.ts';
import { bookmarkIn, type Mark } from './bookmarks.ts';

export const viewpointOf = ({ camera }: Viewport): Viewpoint => ({
  ...structuredClone(camera.orbit),
  aspect: camera.width / camera.height,
});

/** Gives its caption. */
export const bookmarkNow = ({ display, editor, viewport }: Workspace): string =>
  display.bookmarks.add(editor.doc.value, editor.playhead.moment, viewpointOf(viewport));

/** It changes nothing in the document, so the posing stays as it is now. */
export function goToBookmark({ editor, viewport, messages }: Workspace, mark: Mark): void {
  const { playhead, doc } = editor;
  const { moment, camera, rig } = bookmarkIn(doc.value, mark);
  const { aspect: _, ...orbit } = camera;
  playhead.play(false);
  playhead.choose(moment.source);
  playhead.seek(moment.time);
  playhead.shapes.setAll(new Map(moment.shapes));
  viewport.framer.startOver(structuredClone(orbit));
  if (!same(poseAt({ ...doc.value, rig }, moment).world, poseAt(doc.value, moment).world))
    messages.tell('You have posed the character since. The shared page shows the pose that you bookmarked.');
}
