// Small values that outlive the page. Losing one costs no work, so a browser that refuses them is not reported.

type Area = 'localStorage' | 'sessionStorage';

export function readSetting(area: Area, key: string): string | undefined {
  try {
    return globalThis[area].getItem(`sinew-${key}`) ?? undefined;
  } catch {
    return undefined;
  }
}

export function writeSetting(area: Area, key: string, value: string): void {
  try {
    globalThis[area].setItem(`sinew-${key}`, value);
  } catch {
    // See above.
  }
}
