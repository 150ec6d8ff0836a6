export type Point2 = readonly [x: number, y: number];

/**
 * Tells whether a point is inside a closed outline on the screen, which may cross itself. What it goes round twice is
 * inside too. Each row of pixels keeps the sides that cross it, so a long outline costs no more than a short one.
 */
export function insideOutline(outline: readonly Point2[], height: number): (x: number, y: number) => boolean {
  const rows = Array.from({ length: Math.ceil(height) }, (): [Point2, Point2][] => []);
  outline.forEach((from, i) => {
    const to = outline[(i + 1) % outline.length];
    const first = Math.max(Math.floor(Math.min(from[1], to[1])), 0);
    const last = Math.min(Math.floor(Math.max(from[1], to[1])), rows.length - 1);
    for (let row = first; row <= last; row++) rows[row].push([from, to]);
  });
  return (x, y) => {
    if (!(y >= 0 && y < rows.length)) return false;
    const sides = rows[Math.floor(y)];
    let windings = 0;
    for (let i = 0; i < sides.length; i++) {
      const from = sides[i][0];
      const to = sides[i][1];
      if (from[1] <= y === to[1] <= y) continue;
      const crossing = from[0] + ((y - from[1]) / (to[1] - from[1])) * (to[0] - from[0]);
      if (crossing > x) windings += Math.sign(to[1] - from[1]);
    }
    return windings !== 0;
  };
}
