// The examples in the docs, run against the build.
import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from '@playwright/test';
import { SINEW } from './support/server.ts';

const blocksOf = (page, language) =>
  [
    ...readFileSync(`docs/${page}.md`, 'utf8').matchAll(new RegExp(`\`\`\`${language}\n([^]*?)\`\`\``, 'g')),
  ].map(([, text]) => text);
const node = (...args) =>
  spawnSync(process.execPath, args, { encoding: 'utf8', env: { ...process.env, FORCE_COLOR: undefined } });

test('the library examples print what they say', () => {
  const blocks = ['library', 'limb-compression'].flatMap((page) => blocksOf(page, 'js'));
  expect(blocks.map((code) => node('--input-type=module', '-e', code).stdout.trim())).toEqual(
    blocks.map((code) => /\/\/ (.*)\n$/.exec(code)[1]),
  );
});

test('the commands run, and each rig file applies', () => {
  const [out, rig] = ['out.json', 'example.rig.json'].map((name) => test.info().outputPath(name));
  const lines = blocksOf('command-line', 'sh')[0]
    .split('\n')
    .filter((line) => /--out|--json/.test(line));
  const runs = lines.map((line) =>
    node(SINEW, ...line.replace('--out ', `--out ${out}`).split(' ').slice(1)),
  );
  for (const text of blocksOf('rig-files', 'json')) {
    writeFileSync(rig, text);
    runs.push(node(SINEW, 'pose', 'assets/Rusty.glb', '--rig', rig, '--out', out));
  }
  expect(runs.length).toBeGreaterThan(2);
  for (const run of runs) expect(run).toMatchObject({ status: 0, stderr: '' });
});
