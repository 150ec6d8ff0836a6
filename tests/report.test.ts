import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { inspect } from '../src/checks/inspect.ts';
import { compileDossier } from '../src/checks/report-page/dossier.ts';
import { reportPage } from '../src/checks/report-page/page.ts';
import { PICTURE } from '../src/checks/report-page/picture.ts';
import { verdictOn } from '../src/checks/report-page/verdict.ts';
import { writeReport } from '../src/checks/report.ts';
import { pngDataUrl } from '../src/formats/png.ts';
import { runJob } from '../src/jobs/jobs.ts';
import { narrowTo } from '../src/jobs/reads.ts';
import { limb, person } from './support/person.ts';
import { scarecrow } from './support/scarecrow.ts';
import { documentOf, withRig } from './support/scenes.ts';

const ENGINE = { state: 'b', maxInfluences: 4 };
const EYE = limb([0.03, 0.11], [1.69, 1.71], 0.01, ['neutral_bone'], 3);

const dossierOf = (doc, scope) => compileDossier(doc, ENGINE, inspect(doc, ENGINE, scope));
const decode = (url) => PNG.sync.read(Buffer.from(url.split(',')[1], 'base64'));

test('a picture is a PNG that another reader gives back exactly', () => {
  const pixels = Uint8Array.from({ length: 3 * 5 * 4 }, (_, i) => (i * 97) % 256);
  const { width, height, data } = decode(pngDataUrl(5, 4, pixels));
  expect([width, height, [...data].filter((_, i) => i % 4 < 3)]).toEqual([5, 4, [...pixels]]);
});

test('without a scope nothing is posed, and with no clips the text says that nothing was looked at', () => {
  const doc = scarecrow();
  expect(inspect(doc, ENGINE, undefined)).toEqual({ findings: [] });
  const textFor = (scope) => {
    const { findings, searched } = inspect(doc, ENGINE, scope);
    return writeReport('a.glb', findings, searched);
  };
  expect(textFor('clips')).toBe('a.glb: clean, but no pose was looked at, since it has no clips');
  expect(textFor('test')).toMatch(/^a.glb: .*, after looking at \d+ poses\n[^]*worst +stretch/);
});

test('a finding has pictures, with its place marked in the middle of the close one', () => {
  const { findings } = dossierOf(person({ Eye: EYE }), 'clips');
  expect(findings[0]).toMatchObject({ check: 'left-behind', repair: 'Copy the nearest weights' });
  const { width, height, data } = decode(findings[0].pictures.close);
  expect([width, height]).toEqual([PICTURE.closeWidth, PICTURE.height]);
  const rednessAt = (x, y) => data[4 * (y * width + x)] - data[4 * (y * width + x) + 2];
  expect(rednessAt(width / 2, height / 2)).toBeGreaterThan(60);
  expect(rednessAt(width / 2, height - 5)).toBeLessThanOrEqual(0);
});

test('the verdict is clean only if poses were looked at, and says what was hidden', () => {
  const unposed = dossierOf(person(), 'clips');
  expect(verdictOn(unposed)).toMatchObject({ tone: 'warning', headline: expect.stringContaining('no pose') });
  expect(verdictOn({ ...unposed, poses: 9 })).toMatchObject({ tone: 'clean', headline: 'No faults found' });
  expect(reportPage([unposed])).toMatch(/Not looked at[^]*Clips: the file has none/);

  const hidden = dossierOf(withRig(person({ Eye: EYE }), { hiddenMeshes: [{ mesh: 'Eye' }] }), 'clips');
  expect(verdictOn(hidden).headline).toContain('No faults in the meshes that were shown');
  expect(reportPage([hidden])).toMatch(/Not looked at[^]*Meshes that were hidden/);
});

test('names stay text, and the page has no script and fetches nothing', () => {
  const name = '"><script>x</script><img src=x>';
  const dossier = dossierOf(person({ [name]: limb([0.22, 0], [1.45, 0.95], 0.05, null) }), 'clips');
  const joints = dossier.joints.map((row) => ({ ...row, name }));
  const spots = [{ measure: 'stretch', cause: name, when: name }];
  const page = reportPage([
    { ...dossier, file: name, notices: [name], joints, spots, poses: 1 },
    { file: name, error: name },
  ]);
  expect(page).toContain('No skin on &#34;&#62;&#60;script&#62;');
  expect(page).not.toMatch(/<script|<img src=x|url\(|(src|href)="(?!data:|#)/);
  expect(page).toContain('1 with errors, 1 worth a look, 0 with no faults');
});

test('the job makes the same page from what a worker is sent, with a row for each joint', async () => {
  const doc = scarecrow();
  const blob = await runJob('report', narrowTo('poses', doc), { engine: ENGINE, scope: 'both' });
  const page = await blob.text();
  expect(page).toBe(reportPage([dossierOf(doc, 'both')]));
  for (const name of ['spine', 'head', 'forearm.L']) expect(page).toContain(`<tr><td>${name}</td>`);
  expect(page).not.toMatch(/NaN|undefined|Infinity/);
});

test('a model with no mesh still gets a report', () => {
  const page = reportPage([dossierOf(documentOf({ nodes: [{ name: 'lone' }] }), 'both')]);
  expect(page).toContain('no pose was looked at');
});
