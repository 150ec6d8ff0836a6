/** Hears how much of some long work is done, from 0 to 1. It may be called often, so it must be cheap. */
export type OnProgress = (fraction: number) => void;

export const ignoreProgress: OnProgress = () => undefined;

/** The listener for one stage of the work, which takes the whole from `start` to `end`. */
export const progressBetween =
  (onProgress: OnProgress, start: number, end: number): OnProgress =>
  (fraction) =>
    onProgress(start + fraction * (end - start));
