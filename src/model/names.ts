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

/**
 * Gives a typed name as `names` have it, where it differs only in its Unicode form: é may be one character or two.
 * Any other text comes back as it is.
 */
export function speller(names: readonly string[]): (typed: string) => string {
  const exact = new Set(names);
  const byForm = new Map(names.toReversed().map((name) => [name.normalize(), name]));
  return (typed) => (exact.has(typed) ? typed : (byForm.get(typed.normalize()) ?? typed));
}

/** A file name without its extension, or the mark that saving adds. */
export const stemOf = (name: string): string => name.replace(/(\.sinew)?\.\w+$/i, '');
