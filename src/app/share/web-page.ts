// Turns what is on show into a web page.
import type { Opening, ViewerPane } from '../../formats/share/review.ts';
import type { NamedPane } from '../../jobs/share.ts';
import { InputError } from '../../model/input-error.ts';
import { paneName } from '../../viewport/pane-title.ts';
import type { Pane } from '../../weights/pane.ts';
import { statePane, type PaneChoice } from '../panes/choice.ts';
import { noteOn } from '../panes/notes.ts';
import { AS_OPENED, findVersion, NOW, type VersionOption } from '../panes/versions.ts';
import { takePicture } from '../recording.ts';
import type { Workspace } from '../workspace.ts';
import { viewpointOf } from './bookmark-actions.ts';
import { bookmarkIn } from './bookmarks.ts';

const POSTER_HEIGHT = 600;

const dataUrlOf = (blob: Blob): Promise<string> =>
  new Promise((resolve, reject) => {
    const reader = Object.assign(new FileReader(), {
      onerror: reject,
      onload: () => resolve(reader.result as string),
    });
    reader.readAsDataURL(blob);
  });

/** Undefined if it failed or was cancelled. */
export async function webPage(
  workspace: Workspace,
  withTable: boolean,
  signal: AbortSignal,
): Promise<Blob | undefined> {
  const { editor, display, comparison, jobs } = workspace;
  const { panes, reference } = workspace.picture.value;
  if ([...panes, reference].some((pane) => comparison.fits.isPending(pane)))
    throw new InputError('An engine pane is still being fitted. Share once its figures are on show.');
  const opening = openingOf(workspace);
  const review = {
    bookmarks: display.bookmarks.marks.value.map((mark) => bookmarkIn(editor.doc.value, mark)),
    notes: comparison.choices.value.map(
      (choice, i) => comparison.fits.statusOf(panes[i]) ?? noteOn(workspace, choice),
    ),
  };
  const compared = withTable ? comparedPanes(workspace) : undefined;
  const [poster, { default: script }] = await Promise.all([
    takePicture(workspace, POSTER_HEIGHT, 'image/jpeg').then(dataUrlOf),
    import('virtual:standalone'),
  ]);
  const settings = { opening, review, compared, script, poster };
  const shared = await jobs.makeFile({ label: 'Share', name: 'share', settings, signal });
  return shared?.result;
}

/** A pane of the working version takes the document that the job is given. */
function forViewer({ picture }: Workspace, pane: Pane): ViewerPane {
  const { doc, ...skinning } = pane;
  return doc === picture.value.doc ? skinning : pane;
}

function openingOf(workspace: Workspace): Opening {
  const { editor, viewport, picture } = workspace;
  const {
    panes,
    reference,
    doc: _doc,
    standby: _standby,
    selection: _selection,
    cursor: _cursor,
    ...look
  } = picture.value;
  return {
    moment: { ...editor.playhead.moment, keying: undefined },
    playing: editor.playhead.playing.value,
    panes: panes.map((pane) => forViewer(workspace, pane)),
    reference: forViewer(workspace, reference),
    look,
    camera: viewport.framer.chosenOrbit && viewpointOf(viewport),
  };
}

/**
 * What the table of joints compares. In a layout of two panes, those are the two. Otherwise it is an earlier version
 * against the working one, in the exported state. Both have the same vertices.
 */
export function comparedPanes(workspace: Workspace): { before: NamedPane; after: NamedPane } {
  const { comparison, display, editor } = workspace;
  const versionOf = ({ version }: PaneChoice): VersionOption =>
    findVersion(comparison.versions.value, version);
  const isEarlier = (choice: PaneChoice): boolean => versionOf(choice).weights !== undefined;
  const named = (choice: PaneChoice): NamedPane => {
    const version = versionOf(choice);
    const pane = comparison.fits.complete({ ...comparison.skinningOf(choice), doc: version.doc() });
    return { name: paneName(pane, version.label), pane: forViewer(workspace, pane) };
  };
  const { shown, reference } = display.panes;
  const earlier = shown.value.filter(isEarlier);
  const working = shown.value.filter(({ version }) => version === NOW);
  if (earlier.length + working.length === 2) {
    const [before, after] = [...earlier, ...working].map(named);
    return { before, after };
  }
  const after = statePane(editor.doc.value.rig.state);
  const before = { ...after, version: [reference.value, ...earlier].find(isEarlier)?.version ?? AS_OPENED };
  return { before: named(before), after: named(after) };
}
