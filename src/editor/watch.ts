import { effect, untracked } from '@preact/signals-core';

/** Calls `react` now, and whenever a signal that `read` reads changes. Returns a function that stops it. */
export const watch = (read: () => unknown, react: () => void): (() => void) =>
  effect(() => {
    read();
    untracked(react);
  });
