import { expect, test } from 'vitest';
import { openPath } from '../src/cli/files.ts';
import { readRigFile, rigFileJsonSchema, writeRigFile } from '../src/formats/rig-file.ts';
import { BUILT_IN_PATH } from './support/shared.ts';

const mascot = await openPath(BUILT_IN_PATH);
const { rig } = mascot;
const read = (json) =>
  readRigFile(
    'my.rig.json',
    new TextEncoder().encode(typeof json === 'string' ? json : JSON.stringify({ version: 1, ...json })),
    mascot,
  );
const chain = (more) => ({ constraints: [{ kind: 'chain', root: 'upperArm.L', end: 'hand.L', ...more }] });
const track = (more) => ({
  ...chain(),
  keys: [{ owner: 'constraint', name: 'IK chain', field: 'blend', keys: [{ time: 0, value: 1 }], ...more }],
});

test('a rig comes back from its file, with a byte-order mark and CRLF too', () => {
  expect(read(`\ufeff${writeRigFile(rig).replaceAll('\n', '\r\n')}`)).toEqual(rig);
});

test('fields that are left out take their defaults', () => {
  expect(read(chain())).toMatchObject({
    falloff: 5,
    constraints: [{ name: 'IK chain', blend: 1, plane: { mode: 'free', roll: 0 } }],
  });
});

test.each([
  ['{"version": 1,}', 'not valid JSON at line 1, column 15. Expected a name in double quotes, but found "}"'],
  ['{\r\n  "version": 1\r\n  "falloff": 2\r\n}', 'line 3, column 3. Expected a comma or "}"'],
  ['\ufeff{\n"lockedMaps": [[], {}, "a\\"",\n tru]}', 'line 3, column 2. Expected a value'],
  ['{\n"state": "a\n}', 'line 2, column 12. Expected a closing quote'],
  ['{"version" 1}', 'line 1, column 12. Expected a colon'],
  ['{"version": 1}\n\n}', 'line 3, column 1. Expected nothing more'],
  ['{"keys": [\n', 'line 2, column 1. Expected a value, but found the end of the file'],
  ['null', 'expected object'],
  ['{}', 'at version'],
  [{ version: 2 }, 'version 2'],
  [{ constrains: [] }, '"constrains"'],
  [{ constraints: [{ kind: 'chian' }] }, 'constraints[0].kind'],
  [chain({ gaol: [0, 0, 0] }), '"gaol"'],
  [chain({ plane: { mod: 'free' } }), '"mod"'],
  [chain({ end: 'hand.l' }), '"hand.l"'],
  [chain({ root: 'head' }), '"head", to be above "hand.L"'],
  [chain({ locked: ['neck'] }), '"neck", which is not in that chain'],
  [chain({ goalNode: 'forearm.L' }), 'cycle'],
  [{ pose: { haed: {} } }, '"haed"'],
  [{ controls: [{ name: 'head', head: [0, 0, 0] }] }, 'taken'],
  [track({ clip: 'Wlak' }), '"Wlak"'],
  [track({ field: 'root' }), 'that field takes none'],
  [track({ name: 'other' }), 'no such constraint'],
  [track({ keys: [{ time: 0, value: 2 }] }), 'a key for "blend"'],
  [track({ owner: 'bone', name: 'head', field: 'rotaton' }), '"rotaton"'],
])('%j is refused with its fault', (json, fault) => {
  expect(() => read(json)).toThrow(/^Cannot use my\.rig\.json: /);
  expect(() => read(json)).toThrow(fault);
});

test('the published JSON Schema is that of the reader', async () => {
  await expect(`${JSON.stringify(rigFileJsonSchema(), null, 2)}\n`).toMatchFileSnapshot(
    '../docs/rig.schema.json',
  );
});
