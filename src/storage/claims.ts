// A tab writes only to work that it has claimed. The browser lets go of a claim when the tab closes or crashes.

const PREFIX = 'sinew-work-';
/** How long to wait for a tab that is just being reloaded to let go, in milliseconds. */
const PATIENCE = 500;

export type Release = () => void;

/** Undefined when another tab has the work. */
export function claim(id: string): Promise<Release | undefined> {
  return new Promise((resolve) => {
    const hold = (): Promise<void> => new Promise((release) => resolve(release));
    navigator.locks
      .request(PREFIX + id, { signal: AbortSignal.timeout(PATIENCE) }, hold)
      .catch(() => resolve(undefined));
  });
}

/** The ids of the work that is open in any tab. */
export async function claimedIds(): Promise<Set<string>> {
  const { held = [] } = await navigator.locks.query();
  return new Set(held.flatMap(({ name }) => (name?.startsWith(PREFIX) ? [name.slice(PREFIX.length)] : [])));
}
