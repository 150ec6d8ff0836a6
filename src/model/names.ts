/** `name`, or the first of `name#2`, `name#3` and so on that is free. */
export function freeName(name: string, isTaken: (name: string) => boolean): string {
  let candidate = name;
  for (let number = 2; isTaken(candidate); number++) candidate = `${name}#${number}`;
  return candidate;
}

/** Numbers repeats in order. A name that is given outright, even `arm#2`, is never handed to another. */
export function uniqueNames(names: readonly string[]): string[] {
  const given = new Set(names);
  const repeats = new Map<string, number>();
  return names.map((name) => {
    let number = (repeats.get(name) ?? 0) + 1;
    while (number > 1 && given.has(`${name}#${number}`)) number++;
    repeats.set(name, number);
    return number === 1 ? name : `${name}#${number}`;
  });
}

/** A file name without its extension, or the mark that saving adds. */
export const stemOf = (name: string): string => name.replace(/(\.sinew)?\.\w+$/i, '');
