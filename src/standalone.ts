// The script of a shared page.
import { unpack } from './formats/share/pack.ts';
import type { Shared } from './formats/share/page.ts';
import { messageOf } from './model/input-error.ts';
import { shellsOf } from './model/mesh/shells.ts';
import { Viewer } from './viewer/viewer.ts';

/** Where panes would be narrower than this, in pixels, the page opens on one of them. */
const NARROW_PANE = 200;

const host = document.querySelector('main')!;
const viewer = new Viewer(host);
viewer.setPoster(host.dataset.poster);
try {
  const [shared] = await Promise.all([
    unpack(document.getElementById('character')!.textContent),
    viewer.start(),
  ]);
  const { doc, opening, shells } = shared as Shared;
  const { panes } = opening;
  const narrow = host.clientWidth / panes.length < NARROW_PANE;
  const exported = panes.find(({ state, engine }) => state === doc.rig.state && !engine);
  const first = narrow ? [exported ?? panes[0]] : panes;
  const model = { ...doc.model, fileMaps: doc.maps };
  if (shells) shellsOf.adopt(shells, model);
  viewer.open({ ...doc, model }, { ...opening, panes: first });
  viewer.offerPanes(panes);
  viewer.showPanes(first);
  viewer.showHint();
} catch (error) {
  viewer.fail(`This page is damaged (${messageOf(error)}). Ask for it to be shared again.`);
}
