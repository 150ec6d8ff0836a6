/** Dark on light, since a report is often printed. Severity is told by words as well as by color. */
export const STYLE = `
:root { --text: #1d2027; --quiet: #5a616e; --line: #dde0e6; --wash: #f4f5f7; --tone: #5a616e; }
* { box-sizing: border-box; print-color-adjust: exact; -webkit-print-color-adjust: exact; }
body { max-width: 920px; margin: 0 auto; padding: 40px 24px; color: var(--text); background: #fff;
  font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
h1, h2, h3, p, ul { margin: 0; }
h1 { font-size: 28px; line-height: 1.2; }
h2 { margin: 36px 0 6px; font-size: 19px; }
h3 { font-size: 15px; }
h2, h3, h2 + p, h3 + p { break-after: avoid; }
a { color: inherit; }
article + article, nav + article { margin-top: 64px; break-before: page; }
footer { margin-top: 40px; }
.quiet, footer, th { color: var(--quiet); font-size: 13px; }
.kicker, .tag { font-size: 11px; font-weight: 700; letter-spacing: 0.07em; text-transform: uppercase; }
.kicker { color: #0b7a70; }
.error { --tone: #b3261e; }
.warning { --tone: #945200; }
.clean { --tone: #0b7a70; }
.standing { color: var(--tone); font-weight: 600; }
.tag { color: var(--tone); white-space: nowrap; }
.verdict { margin-top: 18px; padding: 14px 18px; border-left: 5px solid var(--tone); border-radius: 4px; background: var(--wash); }
.verdict strong { display: block; color: var(--tone); font-size: 19px; }
.extent { display: grid; grid-template-columns: 1fr 1fr; gap: 0 32px; }
.extent h2 { margin-top: 24px; font-size: 15px; }
.extent ul { padding-left: 18px; font-size: 14px; }
.entries { margin-top: 10px; padding: 0; list-style: none; }
.entries li { display: flex; gap: 24px; justify-content: space-between; padding: 12px 0; border-top: 1px solid var(--line); break-inside: avoid; }
.entries h3 { margin-bottom: 2px; }
.entries p + p { margin-top: 4px; }
.pictures { display: flex; flex: none; gap: 3px; align-self: start; }
.pictures img { display: block; width: auto; height: 160px; border-radius: 4px; }
.measure { margin-top: 20px; }
.spots { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 10px 24px; margin-top: 8px; padding: 0; list-style: none; font-size: 14px; }
.spots li { break-inside: avoid; }
.spots .pictures { display: grid; grid-template-columns: 5fr 8fr; margin-bottom: 6px; }
.spots .pictures img { width: 100%; height: auto; }
table { width: 100%; margin-top: 10px; border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums; }
th, td { padding: 4px 12px 4px 0; border-bottom: 1px solid var(--line); text-align: left; }
th { font-weight: 600; }
tr { break-inside: avoid; }
.figure { width: 88px; text-align: right; white-space: nowrap; }
.high { color: #945200; font-weight: 700; }
.meter { width: 14%; }
.meter span { display: block; height: 7px; border-radius: 2px; background: #b4bac6; }
.meter.high span { background: #e8792b; }
@media screen and (max-width: 640px) {
  .extent, .spots { grid-template-columns: 1fr; }
  .entries li { flex-direction: column; gap: 8px; }
  .meter { display: none; }
}
@media print { body { max-width: none; padding: 0; font-size: 13px; } .entries .pictures img { height: 130px; } }
@page { margin: 16mm; }
`;
