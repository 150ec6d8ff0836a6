// The most memory that a browser's processes hold at any moment of a step, as the system counts it. A page's own
// measure collects garbage first and waits for its workers to be idle, so it cannot see a peak.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

const IS_LINUX = process.platform === 'linux';
const SAMPLE_EVERY = IS_LINUX ? 10 : 100;

/** In bytes: what a process has resident now, and the most that it has ever had, which only Linux tells. */
function residentIn(pid) {
  if (!IS_LINUX) {
    const now = 1024 * Number(execFileSync('ps', ['-o', 'rss=', '-p', String(pid)]));
    return { now, most: 0 };
  }
  const status = readFileSync(`/proc/${pid}/status`, 'utf8');
  const field = (name) => 1024 * Number(new RegExp(`${name}:\\s*(\\d+)`).exec(status)[1]);
  return { now: field('VmRSS'), most: field('VmHWM') };
}

/** The ids of the process that holds the page and its workers, which is the busiest renderer, and of the GPU's. */
export async function processesOf(browser) {
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send('SystemInfo.getProcessInfo');
  const busiest = (kind) =>
    processInfo.filter(({ type }) => type === kind).reduce((a, b) => (b.cpuTime > a.cpuTime ? b : a)).id;
  return [busiest('renderer'), busiest('GPU')];
}

/** The peak bytes of each process during `action`. It is exact where it is the highest so far, and sampled otherwise. */
export async function peaksDuring(pids, action) {
  const before = pids.map(residentIn);
  const peaks = before.map(({ now }) => now);
  const sample = () =>
    pids.map(residentIn).forEach(({ now, most }, i) => {
      peaks[i] = Math.max(peaks[i], now, most > before[i].most ? most : 0);
    });
  const timer = setInterval(sample, SAMPLE_EVERY);
  try {
    await action();
  } finally {
    clearInterval(timer);
  }
  sample();
  return peaks;
}
