import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createServer, get } from 'node:http';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { openPath } from '../src/cli/files.ts';
import { ModelFolder } from '../src/cli/model-folder.ts';
import { routes } from '../src/cli/routes.ts';
import { sidesIn } from '../src/cli/side-finder.ts';
import { isWithinReach } from '../src/formats/side-files.ts';
import { load } from '../src/workers/load.ts';
import { PNG } from './support/fbx.ts';
import { texturedLimb } from './support/textured-limb.ts';

const MODEL = 'top/pack/models/hero/hero.glb';

function folderWith(files) {
  const root = mkdtempSync(join(tmpdir(), 'sinew-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const write = (path, bytes) => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), bytes);
  };
  for (const [path, bytes] of Object.entries(files)) write(path, bytes);
  return { at: (path) => join(root, path), write };
}

async function serve(file) {
  const server = createServer(routes((_, response) => response.end('page'), new ModelFolder(file)));
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  const base = `http://127.0.0.1:${server.address().port}`;
  const origin = { kind: 'url', url: `${base}/model/hero.glb`, name: 'hero.glb', isServed: true };
  return {
    base,
    load: () => load(origin, true, () => undefined),
    status: async () => (await fetch(`${base}/changes`)).json(),
    statusOf: (path, headers) =>
      new Promise((resolve) =>
        get(base + path, { headers }, (response) => resolve(response.resume().statusCode)),
      ),
  };
}

describe('side files', () => {
  test.each([
    ['maps/a.bin', true],
    ['maps/../a.bin', true],
    ['../../art/a.PNG', true],
    ['../a.bin', false],
    ['../../../a.png', false],
    ['maps/../../../../a.png', false],
    ['/a.png', false],
    ['//share/a.png', false],
    ['\\\\share\\a.png', false],
    ['C:a.png', false],
  ])('the path %s alone tells whether it may reach the disk', (path, expected) =>
    expect(isWithinReach(path)).toBe(expected),
  );

  test('pictures, and only pictures, are read up to two folders above, through links too', async () => {
    const { at } = folderWith({
      [MODEL]: '',
      'top/pack/art/Skin.png': PNG,
      'top/pack/art/notes.png': 'no picture',
      'top/pack/art/data.bin': PNG,
      'top/far.png': PNG,
    });
    symlinkSync(at('top/pack/art'), at('top/pack/models/hero/linked'));
    symlinkSync(at('top/far.png'), at('top/pack/models/hero/near.png'));
    const find = sidesIn(dirname(at(MODEL)), readFile);
    for (const side of ['../../art/Skin.png', '../../ART/skin.png', 'linked/Skin.png', 'linked/SKIN.png'])
      expect(await find(side), side).toEqual({ bytes: Buffer.from(PNG), standIn: undefined });
    for (const side of [
      '../../art/notes.png',
      '../../art/data.bin',
      'linked/data.bin',
      '../../../far.png',
      'near.png',
    ])
      expect(await find(side), side).toBeUndefined();
  });

  test('the picture that is named wins over a namesake, which is named when it stands in', async () => {
    const namesake = Uint8Array.from([...PNG, 0]);
    const files = { [MODEL]: texturedLimb('../art/Skin.png'), 'top/pack/models/hero/old/Skin.png': namesake };
    for (const isThere of [true, false]) {
      const all = isThere ? { ...files, 'top/pack/models/art/Skin.png': PNG } : files;
      const dropped = new Map(Object.entries(all).map(([path, bytes]) => [path, new Blob([bytes])]));
      const path = folderWith(all).at(MODEL);
      const server = await serve(path);
      for (const { doc } of [
        { doc: await openPath(path) },
        await server.load(),
        await load({ kind: 'files', files: dropped }, false, () => undefined),
      ])
        expect([doc.model.images[0].bytes.length, doc.model.notices]).toEqual(
          isThere
            ? [PNG.length, []]
            : [namesake.length, [expect.stringContaining('old/Skin.png" stands in for "../art/Skin.png"')]],
        );
    }
  });
});

describe('the local server', () => {
  test('refuses other sites, but for a link to the page', async () => {
    const { statusOf, base } = await serve(folderWith({ [MODEL]: 'model' }).at(MODEL));
    const elsewhere = [
      { 'sec-fetch-site': 'cross-site' },
      { 'sec-fetch-site': 'same-site', 'sec-fetch-dest': 'iframe' },
      { origin: 'null' },
      { host: 'elsewhere.test' },
    ];
    for (const path of ['/', '/changes', '/model/hero.glb', '/model/gone.png'])
      for (const headers of elsewhere) expect(await statusOf(path, headers)).toBe(403);
    const link = { 'sec-fetch-site': 'cross-site', 'sec-fetch-dest': 'document' };
    expect([
      await statusOf('/', link),
      await statusOf('/model/hero.glb', link),
      await statusOf('/model/hero.glb', { 'sec-fetch-site': 'same-origin', origin: base }),
    ]).toEqual([200, 403, 200]);
  });

  test('sees the model and its texture change, also after their folder has been made again', async () => {
    const texture = 'top/pack/models/hero/textures/skin.png';
    const model = texturedLimb('textures/skin.png');
    const { at, write } = folderWith({ [MODEL]: model, [texture]: PNG });
    const server = await serve(at(MODEL));
    const [first, { version }] = [await server.status(), await server.load()];
    expect(await server.status()).toEqual(first);

    rmSync(at('top'), { recursive: true });
    expect(await server.status()).toEqual({ id: first.id });
    write(MODEL, model);
    write(texture, PNG);
    expect((await server.load()).version).toBe(version);

    const second = await server.status();
    write(texture, Uint8Array.from([...PNG, 0]));
    expect(new Set([first.stamp, second.stamp, (await server.status()).stamp]).size).toBe(3);
    expect((await server.load()).version).not.toBe(version);
  });

  test('knows a file again after a restart, and tells it from another of its name', async () => {
    const { at } = folderWith({ [MODEL]: 'model', 'hero.glb': 'model' });
    const ids = [];
    for (const path of [MODEL, MODEL, 'hero.glb']) ids.push((await new ModelFolder(at(path)).status()).id);
    expect([ids[0] === ids[1], ids[0] === ids[2]]).toEqual([true, false]);
  });
});
