// Reading and writing plain data by a dotted path, such as `paths.0.knots.2.at`.

type Tree = Record<string, unknown>;

/** Undefined where there is no such field. */
export const readPath = (data: unknown, path: string): unknown =>
  path
    .split('.')
    .reduce(
      (node, step) =>
        typeof node === 'object' && node !== null && Object.hasOwn(node, step)
          ? (node as Tree)[step]
          : undefined,
      data,
    );

/** A copy that shares all but the way to the field. */
export function withPath<T>(data: T, path: string, value: unknown): T {
  const [step, ...rest] = path.split('.');
  const child = rest.length > 0 ? withPath((data as Tree)[step], rest.join('.'), value) : value;
  return (Array.isArray(data) ? data.with(Number(step), child) : { ...data, [step]: child }) as T;
}

/** Gives a function that overwrites the field in place. */
export function pathWriter(data: object, path: string): (value: unknown) => void {
  const cut = path.lastIndexOf('.');
  const holder = (cut < 0 ? data : readPath(data, path.slice(0, cut))) as Tree;
  const last = path.slice(cut + 1);
  return (value) => {
    holder[last] = value;
  };
}
