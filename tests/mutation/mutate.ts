// Seeded damage to bytes, text, JSON and FBX records. `next` gives numbers from 0 to 1.
const ODD_NUMBERS = [
  0,
  -1,
  1,
  2,
  3,
  7,
  0.5,
  -0.5,
  90,
  1e-9,
  1e-40,
  1e-300,
  1e5,
  1e9,
  1e14,
  -1e14,
  1e30,
  1e300,
  2 ** 31,
];
const NOT_FINITE = [NaN, Infinity, -Infinity];
const ODD_TEXTS = ['', 'x', '__proto__', 'constructor', '%', '../../a', 'é\u0000'];
const ODD_JSON = [
  null,
  true,
  false,
  [],
  {},
  [0],
  [[]],
  [null],
  [0, 0, 0],
  [1, 2, 3],
  [1e300, -1e300, 1e-300],
];
const ODD_TOKENS = [
  '{',
  '}',
  '[',
  ']',
  '"',
  '*',
  ':',
  ',',
  ';',
  '\n',
  '\\',
  '-',
  '1e999',
  'nan',
  '*0 {}',
  '4000000000',
];

export const pick = (next, list) => list[Math.floor(next() * list.length)];
const below = (next, count) => Math.floor(next() * count);

/** Does `change` from one to four times. */
function repeat(next, change) {
  for (let count = 1 + below(next, 4); count > 0; count--) change();
}

export function mutateBytes(bytes, next) {
  const copy = Uint8Array.from(bytes.subarray(0, next() < 0.1 ? below(next, bytes.length) : undefined));
  repeat(next, () => (copy[below(next, copy.length)] = pick(next, [0, 1, 127, 255, below(next, 256)])));
  return copy;
}

export function mutateText(text, next) {
  const tokens = text.split(/([\s,:{}[\]"*]+)/);
  repeat(next, () => {
    const put = pick(next, ['', pick(next, ODD_TOKENS), pick(next, tokens), pick(next, ODD_NUMBERS)]);
    tokens.splice(below(next, tokens.length), below(next, 2), String(put).repeat(next() < 0.05 ? 20_000 : 1));
  });
  return tokens.join('');
}

export function mutateJson(json, next) {
  const copy = structuredClone(json);
  const places = [];
  const walk = (holder) => {
    for (const [key, value] of Object.entries(holder)) {
      places.push({ holder, key, value });
      if (typeof value === 'object' && value !== null) walk(value);
    }
  };
  walk(copy);
  const numbers = places.filter(({ value }) => typeof value === 'number');
  const targets = next() < 0.6 ? numbers : places;
  repeat(next, () => {
    const { holder, key, value } = pick(next, targets);
    // A value of the same type gets past the schema, to the code behind it.
    const alike = places.filter((place) => typeof place.value === typeof value);
    const odd = typeof value === 'number' ? ODD_NUMBERS : ODD_TEXTS;
    const choices = [
      pick(next, odd),
      pick(next, odd),
      pick(next, alike).value,
      pick(next, ODD_JSON),
      undefined,
    ];
    holder[key] = targets === numbers ? choices[0] : structuredClone(pick(next, choices));
  });
  return copy;
}

/** `records` are as in `support/fbx.ts`. The file stays well formed, so the damage reaches the later stages. */
export function mutateRecords(records, next) {
  const copy = structuredClone(records);
  const places = [];
  const walk = (list) => {
    for (const record of list) {
      places.push({ list, record });
      walk(record[2] ?? []);
    }
  };
  walk(copy);
  // Choosing the name first gives a rare record as many turns as a common one.
  const names = [...new Set(places.map(({ record }) => record[0]))];
  repeat(next, () => {
    const name = next() < 0.3 ? pick(next, ['P', 'C']) : pick(next, names);
    const named = places.filter(({ record }) => record[0] === name);
    const { list, record } = pick(next, named.length > 0 ? named : places);
    const values = record[1];
    const at = next() < 0.5 ? Math.max(values.length - 1, 0) : below(next, values.length);
    const roll = next();
    if (roll < 0.08) list.splice(list.indexOf(record), 1);
    else if (roll < 0.14) list.push(structuredClone(record));
    else if (roll < 0.18) record[0] = pick(next, names);
    else if (roll < 0.22) values.length = at;
    else if (roll < 0.42) values[at] = structuredClone(pick(next, pick(next, named)?.record[1] ?? [])) ?? 0;
    else if (roll < 0.52) values[at] = pick(next, [...ODD_TEXTS, 7, 7n, Int32Array.of(1), Uint8Array.of(1)]);
    else values[at] = oddLike(values[at], next);
  });
  return copy;
}

function oddLike(value, next) {
  const whole = () =>
    BigInt.asIntN(64, BigInt(Math.round(pick(next, ODD_NUMBERS))) * pick(next, [1n, 1000n]));
  const number = () => pick(next, [...ODD_NUMBERS, ...NOT_FINITE]);
  if (typeof value === 'bigint') return whole();
  if (typeof value === 'string') return pick(next, ODD_TEXTS);
  if (!ArrayBuffer.isView(value)) return number();
  if (next() < 0.25) return value.slice(0, below(next, value.length));
  const odd = value instanceof BigInt64Array ? whole() : number();
  const at = below(next, value.length);
  return next() < 0.2 ? value.fill(odd) : value.fill(odd, at, at + 1);
}
