import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { bareShader } from '../build/small-viewer.ts';

const TOKEN = /\w+|->|&&|\|\||\+\+|--|<<=?|>>=?|[-+*/%&|^<>=!]=|\/\*|\S/g;
const tokensByLine = (text) => text.split('\n').map((line) => line.replace(/\/\/.*/, '').match(TOKEN));

test("the element's shaders keep every token, on its own line", () => {
  const shaders = readdirSync('shaders').map((name) => readFileSync(`shaders/${name}`, 'utf8'));
  for (const text of [...shaders, 'let a: array<f32> = b - -c / *d; // e'])
    expect(tokensByLine(bareShader(text))).toEqual(tokensByLine(text));
});
