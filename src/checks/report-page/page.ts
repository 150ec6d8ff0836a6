// A report as one HTML file, with no script and nothing to fetch.
import { Markup, markup, type Content } from '../../formats/html.ts';
import type { JointRow } from '../../formats/share/review.ts';
import { counted, formatLength } from '../../model/words.ts';
import { MEASURES, NOTABLE_COLLAPSE, NOTABLE_STRETCH, type Measure } from '../search/measures.ts';
import type { Dossier, FindingEntry, SpotEntry, Unread } from './dossier.ts';
import { PICTURE, type Pictures } from './picture.ts';
import { STYLE } from './style.ts';
import { extentOf, verdictOn } from './verdict.ts';

const POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";
const SEVERITIES = { error: 'Error', warning: 'Warning', info: 'Note' };
/** An edge that grows by this many times its length fills its bar. */
const FULL_STRETCH = 3;

const MEASURE_WORDS: Record<Measure, { title: string; about: string; none: string }> = {
  engine: {
    title: 'Export',
    about: 'How far the export is from the skin.',
    none: 'The export matches the skin.',
  },
  seam: { title: 'Seams', about: 'How far a seam opens.', none: 'No seam opens.' },
  stretch: { title: 'Stretch', about: 'How much an edge lengthens.', none: 'No edge grows by half.' },
  collapse: {
    title: 'Collapse',
    about: 'How much volume blending takes away.',
    none: 'No place loses 40% of its volume.',
  },
};

export function reportPage(dossiers: readonly (Dossier | Unread)[]): string {
  const subject = dossiers.length === 1 ? dossiers[0].file : counted(dossiers.length, 'file');
  return markup`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Skin report: ${subject}</title>
<link rel="icon" href="data:,">
<style>${new Markup(STYLE)}</style>
<main>
${dossiers.length > 1 && overview(dossiers)}${dossiers.map(article)}
</main>
<footer>Made by Sinew. An error breaks the character when it moves. A warning may show, or may be meant.</footer>
</html>
`.source;
}

function overview(dossiers: readonly (Dossier | Unread)[]): Markup {
  const verdicts = dossiers.map(verdictOn);
  const faulty = verdicts.filter(({ tone }) => tone === 'error').length;
  const doubtful = verdicts.filter(({ tone }) => tone === 'warning').length;
  const clean = verdicts.length - faulty - doubtful;
  const tone = faulty > 0 ? 'error' : doubtful > 0 ? 'warning' : 'clean';
  const rows = verdicts.map(
    (verdict, i) => markup`<tr class="${verdict.tone}">
<td><a href="#file-${i + 1}">${dossiers[i].file}</a></td><td class="standing">${verdict.headline}</td></tr>`,
  );
  return markup`<nav aria-label="Files">
<p class="kicker">Skin report</p>
<h1>${counted(dossiers.length, 'file')}</h1>
<p class="verdict ${tone}"><strong>${faulty} with errors, ${doubtful} worth a look, ${clean} with no faults</strong></p>
<table><thead><tr><th>File</th><th>Verdict</th></tr></thead><tbody>${rows}</tbody></table>
</nav>`;
}

function article(dossier: Dossier | Unread, index: number): Markup {
  const { tone, headline, detail } = verdictOn(dossier);
  const read = 'error' in dossier ? undefined : dossier;
  return markup`<article id="file-${index + 1}">
<p class="kicker">Skin report</p>
<h1>${dossier.file}</h1>
${read && markup`<p class="quiet">${sizeOf(read)}</p>`}
<p class="verdict ${tone}"><strong>${headline}</strong> ${detail}</p>
${read && [extent(read), findings(read), worstPoses(read), joints(read)]}
</article>`;
}

const sizeOf = ({ counts }: Dossier): string =>
  [
    counted(counts.vertices, 'vertex', 'vertices'),
    counted(counts.meshes, 'mesh', 'meshes'),
    counted(counts.bones, 'bone'),
    counted(counts.clips, 'clip'),
  ].join(' · ');

function extent(dossier: Dossier): Markup {
  const { covered, omitted } = extentOf(dossier);
  const list = (title: string, items: readonly string[]): Markup =>
    markup`<section><h2>${title}</h2><ul>${items.map((item) => markup`<li>${item}</li>`)}</ul></section>`;
  return markup`<div class="extent">${list('Looked at', covered)}${list('Not looked at', omitted)}</div>`;
}

function picturesOf(pictures: Pictures | undefined, subject: string): Content {
  const { height, wholeWidth, closeWidth } = PICTURE;
  return (
    pictures &&
    markup`<div class="pictures">
<img width="${wholeWidth}" height="${height}" alt="Where it is: ${subject}" src="${pictures.whole}">
<img width="${closeWidth}" height="${height}" alt="A close view: ${subject}" src="${pictures.close}">
</div>`
  );
}

function findings(dossier: Dossier): Content {
  const entry = ({ check, severity, title, message, repair, pictures }: FindingEntry): Markup =>
    markup`<li class="${severity}"><div>
<span class="tag">${SEVERITIES[severity]}</span> <span class="quiet">${check}</span>
<h3>${title}</h3>
<p>${message}</p>
${repair && markup`<p class="quiet">Suggested repair: ${repair}</p>`}
</div>${picturesOf(pictures, title)}</li>`;
  const isPictured = dossier.findings.some(({ pictures }) => pictures);
  const hasBone = dossier.findings.some(({ check, pictures }) => pictures && check === 'stray');
  const key = `Orange marks the place${hasBone ? ', and a blue line the bone that stray weight is on' : ''}.`;
  return (
    dossier.findings.length > 0 &&
    markup`<h2>Findings</h2>
${isPictured && markup`<p class="quiet">The gravest come first. ${key}</p>`}
<ul class="entries">${dossier.findings.map(entry)}</ul>`
  );
}

function worstPoses({ spots, poses }: Dossier): Markup {
  if (poses === 0) return markup`<h2>Worst poses</h2><p>No pose was looked at.</p>`;
  const entry = ({ cause, when, pictures }: SpotEntry): Markup =>
    markup`<li>${picturesOf(pictures, when)}<strong>${when}</strong><br>${cause}</li>`;
  const group = (measure: Measure): Markup => {
    const { title, about, none } = MEASURE_WORDS[measure];
    const own = spots.filter((spot) => spot.measure === measure);
    return markup`<h3 class="measure">${title}</h3>
${own.length === 0 ? markup`<p>${none}</p>` : markup`<p class="quiet">${about}</p><ul class="spots">${own.map(entry)}</ul>`}`;
  };
  return markup`<h2>Worst poses</h2>
<p class="quiet">Where the skin is under most strain. Every skin has some, so these are not faults in themselves.</p>
${MEASURES.map(group)}`;
}

function joints(dossier: Dossier): Content {
  const meter = (text: string, share: number, isHigh: boolean): Markup => {
    const high = isHigh && ' high';
    const width = Math.round(100 * Math.min(share, 1));
    return markup`<td class="figure${high}">${text}</td><td class="meter${high}"><span style="width: ${width}%"></span></td>`;
  };
  const row = ({ name, before: { stretch, volumeLost }, distance }: JointRow): Markup => {
    const lost = Math.min(volumeLost, 1);
    return markup`<tr><td>${name}</td>
${meter(`${(1 + stretch).toFixed(1)}×`, stretch / FULL_STRETCH, 1 + stretch >= NOTABLE_STRETCH)}
${meter(`${Math.round(100 * lost)}%`, lost, lost >= NOTABLE_COLLAPSE)}
<td class="figure">${distance > 0 ? formatLength(distance) : '–'}</td></tr>`;
  };
  const rows = dossier.joints.toSorted((a, b) => b.before.stretch - a.before.stretch);
  return (
    rows.length > 0 &&
    markup`<h2>Joints</h2>
<p class="quiet">The worst on any vertex as each joint goes through its range of motion, with the most stretched first.
Each moves alone, so its figures may differ from those of the worst poses. Export is the furthest that the export is from the skin.</p>
<table><thead><tr><th>Joint</th><th class="figure">Stretch</th><td class="meter"></td>
<th class="figure">Volume lost</th><td class="meter"></td><th class="figure">Export</th></tr></thead>
<tbody>${rows.map(row)}</tbody></table>`
  );
}
