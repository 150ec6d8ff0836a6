// What the commands replace, and what they say as they write.
import {
  chmodSync,
  lstatSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { exportCommand } from '../src/cli/export.ts';
import { poseCommand } from '../src/cli/pose.ts';
import { rigCommand } from '../src/cli/rig.ts';
import { saveProject } from '../src/formats/project.ts';
import { limbGlb, open } from './support/gltf.ts';

const PLAIN = limbGlb();
const PROJECT = saveProject(await open(PLAIN));

let folder;
let said;
const path = (name) => join(folder, name);
const sizeOf = (name) => statSync(path(name)).size;
const run = (command, file, out, ...flags) =>
  command().parseAsync([path(file), '--out', path(out), ...flags], { from: 'user' });
const exportTo = (file, out, ...flags) => run(exportCommand, file, out, '--weight-bits', '8', ...flags);

beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'sinew-'));
  writeFileSync(path('plain.glb'), PLAIN);
  writeFileSync(path('project.glb'), PROJECT);
  said = [];
  vi.spyOn(console, 'error').mockImplementation((text) => said.push(text));
});

afterEach(() => {
  vi.restoreAllMocks();
  rmSync(folder, { recursive: true });
});

test('a project is replaced only by force, by whatever name it is reached', async () => {
  symlinkSync('project.glb', path('link.glb'));
  symlinkSync('project.glb', path('link.json'));
  await expect(exportTo('project.glb', 'project.glb')).rejects.toThrow(/saved project.*--force/);
  await expect(exportTo('plain.glb', 'link.glb')).rejects.toThrow('saved project');
  await expect(run(rigCommand, 'plain.glb', 'link.json')).rejects.toThrow('saved project');
  expect(new Uint8Array(readFileSync(path('project.glb')))).toEqual(PROJECT);
  await exportTo('project.glb', 'project.glb', '--force');
  expect(sizeOf('project.glb')).toBeLessThan(PLAIN.length);
});

test('a plain model exports in place, but a read-only one only by force, and stays read-only', async () => {
  await exportTo('plain.glb', 'plain.glb');
  expect(sizeOf('plain.glb')).toBeLessThan(PLAIN.length);
  chmodSync(path('plain.glb'), 0o444);
  await expect(exportTo('plain.glb', 'plain.glb')).rejects.toThrow('read-only');
  await run(exportCommand, 'project.glb', 'plain.glb', '--force');
  expect([sizeOf('plain.glb'), statSync(path('plain.glb')).mode & 0o777]).toEqual([PLAIN.length, 0o444]);
});

test.each(['plain.glb', 'new.glb'])('a link to %s is followed, and stays', async (target) => {
  symlinkSync(target, path('link.glb'));
  await exportTo('project.glb', 'link.glb');
  expect(lstatSync(path('link.glb')).isSymbolicLink()).toBe(true);
  expect(sizeOf(target)).toBeLessThan(PLAIN.length);
});

test('an input is not replaced by another kind of file', async () => {
  writeFileSync(path('model.json'), PLAIN);
  await expect(run(rigCommand, 'model.json', 'model.json')).rejects.toThrow('this command reads it');
  writeFileSync(path('a.rig.json'), '{"version": 1}');
  const posing = run(poseCommand, 'plain.glb', 'a.rig.json', '--rig', path('a.rig.json'));
  await expect(posing).rejects.toThrow('this command reads it');
});

test('it warns of a .vrm that is none, and of raw weights in state B', async () => {
  await exportTo('plain.glb', 'c.glb', '--raw-weights', '--state', 'c');
  await exportTo('plain.glb', 'b.vrm', '--raw-weights');
  expect(said).toEqual([
    expect.stringMatching(/State B has already normalized.*State C/),
    expect.stringContaining('is not a VRM'),
  ]);
});
