/** Browsers keep autosaves by origin, so every way of starting the playground uses this port. */
export const DEFAULT_PORT = 7463;
