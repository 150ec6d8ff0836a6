// The script of a shared page.
import { unpack } from './formats/share/pack.ts';
import type { Shared } from './formats/share/page.ts';
import { messageOf } from './model/input-error.ts';
import type { Look } from './viewer/picture.ts';
import { ReviewPage } from './viewer/review/review-page.ts';

const host = document.querySelector('main')!;
const page = new ReviewPage(host);
page.viewer.setPoster(host.dataset.poster);
try {
  const [shared] = await Promise.all([
    unpack(document.getElementById('character')!.textContent),
    page.viewer.start(),
  ]);
  page.open(shared as Shared<Look>);
} catch (error) {
  page.viewer.fail(`This page is damaged (${messageOf(error)}). Ask for it to be shared again.`);
}
