// The parsers, and the limits on what a few bytes may expand to.
import { expect, test } from 'vitest';
import { Budgets } from '../src/formats/fbx/limits.ts';
import { parseFbx } from '../src/formats/fbx/parse.ts';
import { splitGlb } from '../src/formats/gltf/glb.ts';
import { armRecords, binaryFbx, doubles, wholes } from './support/fbx.ts';
import { open } from './support/gltf.ts';

const parse = (bytes) => parseFbx(bytes, new Budgets()).nodes;
const parseText = (text) => parse(new TextEncoder().encode(`; FBX 7.4.0 project file\n${text}\n`));
const valuesOf = ({ properties }) => properties.map(({ value, raw }) => raw ?? value);
const arm = (change) => open(binaryFbx(armRecords({ change })));
const geometryIn = (objects) => objects.find(([kind]) => kind === 'Geometry')[2];

test('ASCII: comments, bare words, a leading comma, long ids, odd numbers and empty arrays', () => {
  const [outer] =
    parseText(`Outer: , "C:\\a;b\\", "&quot;", T, 9007199254740993, -1.#IND, 1e-3 { ; a } comment
    Empty: *0 { }
    Post-Extrapolation: *3 { a: 1,\n-2.5,3 } }`);
  expect(valuesOf(outer)).toEqual(['C:\\a;b\\', '"', 'T', '9007199254740993', NaN, 0.001]);
  expect(outer.children.map(valuesOf)).toEqual([[new Float64Array()], [Float64Array.of(1, -2.5, 3)]]);
});

test.each([
  ['A: *4000000000 { a: 1 }', 'more than its bytes can hold'],
  ['A: *1 { a: 1,2 }', 'line 2 has 2 numbers, not 1'],
  ['A: 1\nB: ?', 'makes no sense in line 3'],
  ['A: "open', 'cut short'],
])('ASCII: %j is refused', (text, cause) => {
  expect(() => parseText(text)).toThrow(cause);
});

test('binary: big-endian numbers and arrays', () => {
  const words = (...numbers) => Buffer.from(Int32Array.from(numbers).buffer).swap32();
  const values = Buffer.concat([Buffer.from('I'), words(-2), Buffer.from('l'), words(1, 0, 8, -2, 5)]);
  const header = Buffer.concat([Buffer.from('Kaydara FBX Binary  \0\x1a\x01'), words(7400)]);
  const record = [words(header.length + 14 + values.length, 2, values.length), Buffer.from('\x01A'), values];
  expect(parse(Buffer.concat([header, ...record, Buffer.alloc(13)])).map(valuesOf)).toEqual([
    [-2, Float64Array.of(5 - 2 ** 33)],
  ]);
});

test('binary: a flag may have the type B or C', () => {
  const words = (...numbers) => Buffer.from(Int32Array.from(numbers).buffer);
  const values = Buffer.from('B\x01B\x00C\x01');
  const header = Buffer.concat([Buffer.from('Kaydara FBX Binary  \0\x1a\0'), words(7400)]);
  const record = [words(header.length + 14 + values.length, 3, values.length), Buffer.from('\x01A'), values];
  expect(parse(Buffer.concat([header, ...record, Buffer.alloc(13)])).map(valuesOf)).toEqual([
    [true, false, true],
  ]);
});

test.each([15, 17])('binary: 16 compressed numbers that claim to be %i are refused', (claims) =>
  expect(arm(({ find }) => (find('cluster', 'Transform')[0].claims = claims))).rejects.toThrow(
    'arrays is damaged',
  ),
);

test('a name that is written as a number is read as text', async () => {
  const doc = await arm(({ objects }) => (objects.find(([kind]) => kind === 'Material')[1][1] = 7));
  expect(splitGlb(doc.source).json.materials[0].name).toBe('7');
});

test('a mesh with a long indexed list of tangents opens', async () => {
  const records = [
    ['ReferenceInformationType', ['IndexToDirect']],
    doubles('Tangents', [1, 0, 0]),
    wholes('TangentsIndex', new Int32Array(1e6)),
  ];
  const doc = await arm(({ objects }) => geometryIn(objects).push(['LayerElementTangent', [0], records]));
  expect(doc.model.vertexCount).toBe(4);
});

test('polygon corners are counted before they are unpacked', () =>
  expect(
    arm(({ find }) => (find('quad', 'PolygonVertexIndex')[0] = new Int32Array(6_000_001))),
  ).rejects.toThrow('the limit is 6000000'));

test('one vertex with very many influences does not make room for as many on all', () => {
  const change = ({ find }) => {
    find('quad', 'Vertices')[0] = new Float64Array(3 * 3000);
    find('quad', 'PolygonVertexIndex')[0] = new Int32Array(3000).map((_, i) => (i % 3 === 2 ? ~i : i));
    find('cluster', 'Indexes')[0] = new Int32Array(100_000);
    find('cluster', 'Weights')[0] = new Float64Array(100_000).fill(1);
  };
  return expect(arm(change)).rejects.toThrow('limit of 100 million places for influences');
});
