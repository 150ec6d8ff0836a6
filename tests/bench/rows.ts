/** Every row, in the table's order: the group that measures it, and the least ratio that it aims for. */
export const ROWS = {
  'frame-one': { group: 'frame', target: 1.2 },
  'frame-three': { group: 'frame', target: 1.5 },
  'skin-one': { group: 'skin', target: 1.5 },
  'skin-three': { group: 'skin', target: 2.5 },
  'skin-floor': { group: 'skin' },
  'frame-cpu': { group: 'pose', target: 2 },
  'ik-2': { group: 'ik', target: 1 },
  'ik-8': { group: 'ik', target: 20 },
  'ik-32': { group: 'ik', target: 100 },
  load: { group: 'loading', target: 1.3 },
  'load-scale': { group: 'loading', target: 0.7 },
  'paint-scale': { group: 'paint', target: 0.5 },
  'paint-screen': { group: 'paint' },
  'paint-press': { group: 'paint' },
  'fbx-take': { group: 'fbx', target: 1 },
  'smooth-scale': { group: 'smooth', target: 0.8 },
  bind: { group: 'solvers', target: 1 },
  transfer: { group: 'solvers' },
  'bind-scale': { group: 'solvers', target: 0.5 },
  'transfer-scale': { group: 'solvers', target: 0.5 },
  'fit-scale': { group: 'solvers', target: 0.5 },
};

/** The rows that some names of rows and groups stand for. No names stand for all. */
export function rowsNamed(names) {
  const ids = Object.keys(ROWS);
  const isNamed = (id, name) => name === id || name === ROWS[id].group;
  const unknown = names.find((name) => !ids.some((id) => isNamed(id, name)));
  if (unknown) throw new Error(`There is no row "${unknown}". The rows are ${ids.join(', ')}.`);
  return ids.filter((id) => names.length === 0 || names.some((name) => isNamed(id, name)));
}

/** Measures those of a group's rows that are in `ids`. `measures` has a function for each of its rows. */
export async function measureEach(ids, measures) {
  const rows = [];
  for (const id of ids) rows.push(await measures[id](id));
  return rows;
}
