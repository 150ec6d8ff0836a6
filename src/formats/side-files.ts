export const lastName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

/**
 * Which of `paths` a model in `folder` means by `side`: that path, in any letter case, or else a file of that
 * name in the nearest folder. Files that are picked one by one lose their folders, and exporters often write the wrong one.
 */
export function matchSideFile(paths: readonly string[], folder: string, side: string): string | undefined {
  const steps = folder.split('/').filter(Boolean);
  for (const step of side.split('/')) {
    if (step === '..') steps.pop();
    else if (step !== '.') steps.push(step);
  }
  const wanted = steps.join('/');
  const loose = (name: string): string => name.normalize().toLowerCase();
  const above = folder.split('/');
  const shared = (path: string): number => path.split('/').findIndex((step, i) => step !== above[i]);
  return (
    paths.find((path) => path === wanted) ??
    paths.find((path) => loose(path) === loose(wanted)) ??
    paths
      .filter((path) => loose(lastName(path)) === loose(lastName(side)))
      .sort((a, b) => shared(b) - shared(a))[0]
  );
}
