// Random edits of every kind, for property tests.
import fc from 'fast-check';
import { BRUSHES } from '../../src/brushes/brushes.ts';
import { bake } from '../../src/edits/bake.ts';
import { addHelper, deleteHelper, freeNodeName, placeHelper } from '../../src/edits/helpers.ts';
import { assignMap, createMap, deleteMap, lockMap, renameMap } from '../../src/edits/maps.ts';
import { flood, limit, mirror, normalize, prune, smooth } from '../../src/edits/operations.ts';
import { paint } from '../../src/edits/paint.ts';
import { setBone, setRig } from '../../src/edits/settings.ts';
import { bonesOf } from '../../src/model/bones.ts';
import { InputError } from '../../src/model/input-error.ts';
import { random } from './rigs.ts';

function choicesFor(doc, next) {
  const pick = (list) => list[Math.floor(next() * list.length)];
  const coin = () => next() < 0.5;
  const point = () => [next() - 0.5, 2 * next(), next() - 0.5];
  const [map, bone, helper] = [
    pick([...doc.maps.keys()]) ?? 'upper',
    pick(bonesOf(doc).all).name,
    pick(doc.rig.helpers)?.name,
  ];
  const name = pick(['__proto__', '<b>é</b>', 'upper', '7', 'a/b.c']);
  const dab = new Map(Array.from({ length: 12 }, () => [Math.floor(next() * doc.model.vertexCount), next()]));
  const stroke = paint(map, pick(Object.values(BRUSHES)), dab, {
    inverted: coin(),
    mirror: coin(),
    autoNormalize: coin(),
  });
  return pick([
    stroke,
    stroke,
    stroke,
    flood(map, 3 * next() - 1),
    smooth({ map: coin() ? map : undefined }),
    mirror(pick(['positive', 'negative'])),
    prune(next() / 2),
    limit(pick([1, 2])),
    normalize(),
    bake(pick(['a', 'b', 'c'])),
    createMap(name),
    renameMap(map, name),
    deleteMap(map),
    assignMap(bone, coin() ? map : null),
    lockMap(map, coin()),
    setBone(
      bone,
      pick([
        { active: coin() },
        { strength: 4 * next() - 2 },
        { range: [next() / 4, 0.25 + next()] },
        { tail: point() },
        { state: 'c' },
      ]),
    ),
    setRig(
      pick([
        { falloff: 128 * next() },
        { negatives: 'signed' },
        { state: 'a' },
        { fasterBones: true },
        { mirror: { axis: 'z', offset: 0 } },
      ]),
    ),
    addHelper({ name: freeNodeName(doc, name), parent: coin() ? bone : null, head: point() }),
    ...(helper === undefined ? [] : [placeHelper(helper, point()), deleteHelper(helper)]),
  ]);
}

/** Each suits whatever document it meets. One that is refused changes nothing. */
export const anyEdit = fc.nat(1e6).map((seed) => (doc) => {
  try {
    return choicesFor(doc, random(seed))(doc);
  } catch (error) {
    if (error instanceof InputError) return doc;
    throw error;
  }
});
