// Small FBX files, written in code. A record is [name, properties, children]; a BigInt is an id or a time.
import { deflateSync } from 'node:zlib';

export const SECOND = 46186158000;
const ARRAY_CODES = { Int32Array: 'i', Float32Array: 'f', Float64Array: 'd', BigInt64Array: 'l' };
/** A one-pixel red PNG. */
export const PNG = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP4z8DwHwAFAAH/VscvDQAAAABJRU5ErkJggg==',
  'base64',
);

export const properties = (values) => [
  'Properties70',
  [],
  Object.entries(values).map(([name, value]) => ['P', [name, '', '', 'A', ...[value].flat()]]),
];
export const doubles = (name, values) => [name, [Float64Array.from(values)]];
export const wholes = (name, values) => [name, [Int32Array.from(values)]];
const shifted = (x, y, z) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1];

/**
 * In centimetres: a quad from y = 0 to 200 on `upper` and `lower`, whose joint is at y = 100, and a take from 2 s to 3 s
 * that turns `lower` 90° about Z. The top corners have 0.25 on `lower`, and the last corner has no weight.
 */
export function armRecords({
  skinning = [],
  settings = {},
  upper = {},
  lower = {},
  mesh = {},
  texture,
  shape,
  name = 'upper',
  change = () => undefined,
} = {}) {
  const [objects, links] = [[], []];
  const add = (kind, label, type, children, parent, property) => {
    const id = BigInt(100 + objects.length);
    objects.push([kind, [id, { kind, label }, type], children]);
    link(id, parent, property);
    return id;
  };
  const link = (id, parent, property) =>
    parent !== undefined && links.push(['C', property ? ['OP', id, parent, property] : ['OO', id, parent]]);

  const first = add('Model', name, 'LimbNode', [properties(upper)], 0n);
  const second = add(
    'Model',
    'lower',
    'LimbNode',
    [properties({ 'Lcl Translation': [0, 100, 0], ...lower })],
    first,
  );
  add('Model', 'tip', 'LimbNode', [properties({ 'Lcl Translation': [0, 100, 0] })], second);
  const model = add('Model', 'skin', 'Mesh', [properties(mesh)], 0n);
  const layer = (kind, data) => [
    kind,
    [0],
    [['MappingInformationType', ['ByPolygonVertex']], ['ReferenceInformationType', ['Direct']], data],
  ];
  const geometry = add(
    'Geometry',
    'quad',
    'Mesh',
    [
      doubles('Vertices', [0, 0, 0, 10, 200, 0, 0, 200, 0, -10, 0, 0]),
      wholes('PolygonVertexIndex', [0, 1, 2, ~3]),
      layer('LayerElementNormal', doubles('Normals', [0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1])),
      layer('LayerElementUV', doubles('UV', [1, 0, 1, 1, 0, 1, 0, 0])),
    ],
    model,
  );
  const skin = add('Deformer', 'skin', 'Skin', skinning, geometry);
  for (const [bone, y, points, weights] of [
    [first, 0, [0], [1.5]],
    [second, 100, [1, 2], [0.25, 0.25]],
  ]) {
    const cluster = [
      wholes('Indexes', points),
      doubles('Weights', weights),
      doubles('Transform', shifted(0, -Number(y), 0)),
      doubles('TransformLink', shifted(0, y, 0)),
    ];
    link(bone, add('Deformer', 'cluster', 'Cluster', cluster, skin));
  }
  const material = add(
    'Material',
    'paint',
    '',
    [['ShadingModel', ['lambert']], properties({ DiffuseColor: [0.5, 0.25, 1] })],
    model,
  );
  if (texture) {
    const image = add(
      'Texture',
      'map',
      '',
      [['RelativeFilename', [texture.path]]],
      material,
      texture.property ?? 'DiffuseColor',
    );
    if (texture.bytes) add('Video', 'map', 'Clip', [['Content', [texture.bytes]]], image);
  }

  const stack = add('AnimationStack', 'Bend', '', [
    properties({ LocalStart: BigInt(2 * SECOND), LocalStop: BigInt(3 * SECOND) }),
  ]);
  const animationLayer = add('AnimationLayer', 'base', '', [], stack);
  const animate = (label, target, property, channel, to) => {
    const node = add('AnimationCurveNode', label, '', [], animationLayer);
    link(node, target, property);
    const keys = [
      ['KeyTime', [BigInt64Array.of(BigInt(2 * SECOND), BigInt(3 * SECOND))]],
      doubles('KeyValueFloat', [0, to]),
    ];
    add(
      'AnimationCurve',
      '',
      '',
      [
        ...keys,
        wholes('KeyAttrFlags', [4]),
        doubles('KeyAttrDataFloat', [0, 0, 0, 0]),
        wholes('KeyAttrRefCount', [2]),
      ],
      node,
      channel,
    );
  };
  animate('R', second, 'Lcl Rotation', 'd|Z', 90);
  if (shape) {
    const channel = add(
      'Deformer',
      'bulge',
      'BlendShapeChannel',
      [['DeformPercent', [50.0]]],
      add('Deformer', 'shapes', 'BlendShape', [], geometry),
    );
    add('Geometry', 'bulge', 'Shape', [wholes('Indexes', [3]), doubles('Vertices', [0, 0, 20])], channel);
    animate('DeformPercent', channel, 'DeformPercent', 'd|DeformPercent', 100);
  }
  change({
    objects,
    links,
    add,
    link,
    ids: { upper: first, lower: second, model, geometry, stack, layer: animationLayer },
    find: (label, child) =>
      objects.find(([, [, own]]) => own.label === label)[2].find(([kind]) => kind === child)[1],
  });
  return [
    ['GlobalSettings', [], [properties(settings)]],
    ['Objects', [], objects],
    ['Connections', [], links],
  ];
}

export const ticks = (seconds) => BigInt(Math.round(seconds * SECOND));

/** Values of `KeyAttrFlags`. */
export const KEY = { step: 0x2, stepEarly: 0x102, linear: 0x4, auto: 0x108, clamped: 0x6108 };

/**
 * For use in `change`: drives one property of `target` on `layer`. `curves` has, for each channel such as `d|X`,
 * `keys` as [seconds, value], one of `KEY` or one for each key, and perhaps a letter for `before` and `after`.
 */
export function addCurves({ add, link }, layer, target, property, curves) {
  const node = add('AnimationCurveNode', property, '', [], layer);
  link(node, target, property);
  for (const [channel, { keys, flags = KEY.linear, before, after, repeats = -1 }] of Object.entries(curves)) {
    const runs = [flags].flat();
    const beyond = (name, type) => [
      name,
      [],
      [
        ['Type', [type ?? 'C']],
        ['Repetition', [repeats]],
      ],
    ];
    const records = [
      ['KeyTime', [BigInt64Array.from(keys, ([time]) => ticks(time))]],
      ['KeyValueFloat', [Float32Array.from(keys, ([, value]) => value)]],
      wholes('KeyAttrFlags', runs),
      doubles('KeyAttrDataFloat', new Float64Array(4 * runs.length)),
      wholes(
        'KeyAttrRefCount',
        runs.map(() => keys.length / runs.length),
      ),
      beyond('Pre-Extrapolation', before),
      beyond('Post-Extrapolation', after),
    ];
    add('AnimationCurve', '', '', records, node, channel);
  }
}

/** For use in `change`: a second take. Returns the ids of its stack and its layer. */
export function addTake({ add }, name, start, stop) {
  const stack = add('AnimationStack', name, '', [
    properties({ LocalStart: ticks(start), LocalStop: ticks(stop) }),
  ]);
  return { stack, layer: add('AnimationLayer', 'base', '', [], stack) };
}

export function asciiFbx(records, version = '7.4.0') {
  const value = (one) => {
    if (one instanceof Uint8Array) return `"${Buffer.from(one).toString('base64')}"`;
    if (ArrayBuffer.isView(one)) return `*${one.length} { a: ${one.join()} }`;
    return one.kind ? `"${one.kind}::${one.label}"` : typeof one === 'string' ? `"${one}"` : String(one);
  };
  const write = ([name, values, children]) =>
    `${name}: ${values.map(value).join(', ')}${children ? ` {\n${children.map(write).join('')}}` : ''}\n`;
  return new TextEncoder().encode(`; FBX ${version} project file\n${records.map(write).join('')}`);
}

export function binaryFbx(records, version = 7400, isBigEndian = false) {
  const words = (...numbers) => bytesOf(Uint32Array.from(numbers));
  const bytesOf = (array) => {
    const bytes = Buffer.from(array.buffer, array.byteOffset, array.byteLength);
    return isBigEndian ? Buffer.from(bytes)[`swap${8 * array.BYTES_PER_ELEMENT}`]() : bytes;
  };
  const value = (one) => {
    if (typeof one === 'bigint') return [Buffer.from('L'), bytesOf(BigInt64Array.of(one))];
    if (typeof one === 'number') return [Buffer.from('D'), bytesOf(Float64Array.of(one))];
    if (ArrayBuffer.isView(one) && !(one instanceof Uint8Array)) {
      const packed = deflateSync(bytesOf(one));
      return [
        Buffer.from(ARRAY_CODES[one.constructor.name]),
        words(one.claims ?? one.length, 1, packed.length),
        packed,
      ];
    }
    const data = Buffer.from(one.kind ? `${one.label}\0\x01${one.kind}` : one);
    return [Buffer.from(one instanceof Uint8Array ? 'R' : 'S'), words(data.length), data];
  };
  const writeAll = (list, start) => {
    let at = start;
    const written = list.map(([name, values, children]) => {
      const own = Buffer.concat(values.flatMap(value));
      const inner = children ? writeAll(children, at + 13 + name.length + own.length) : Buffer.alloc(0);
      at += 13 + name.length + own.length + inner.length;
      return Buffer.concat([
        words(at, values.length, own.length),
        Buffer.of(name.length),
        Buffer.from(name),
        own,
        inner,
      ]);
    });
    return Buffer.concat([...written, Buffer.alloc(13)]);
  };
  return new Uint8Array(
    Buffer.concat([
      Buffer.from('Kaydara FBX Binary  \0\x1a', 'latin1'),
      Buffer.of(Number(isBigEndian)),
      words(version),
      writeAll(records, 27),
    ]),
  );
}
