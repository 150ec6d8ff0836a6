import type { LiveLink } from './live-link.ts';

/** Milliseconds between looks at a watched file, and between calls to a server that has stopped. */
const EVERY = { online: 400, offline: 1500 };

/** For as long as the page is open. */
export async function pollLink(link: LiveLink): Promise<never> {
  for (;;) {
    await link.check();
    await pause(link.state.peek() === 'offline' ? EVERY.offline : EVERY.online);
  }
}

/** A hidden tab may run its timers only once a minute, so coming back to it ends the pause. */
function pause(milliseconds: number): Promise<void> {
  return new Promise((resolve) => {
    const end = (): void => {
      clearTimeout(timer);
      document.removeEventListener('visibilitychange', end);
      resolve();
    };
    const timer = setTimeout(end, milliseconds);
    document.addEventListener('visibilitychange', end);
  });
}
