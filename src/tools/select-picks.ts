// The vertices that a click or an outline means, on the posed surface of one pane.
import { setOf, setWhere, wholeMaterial, wholeShells, type VertexSet } from '../editor/vertex-sets.ts';
import { distanceToSegment } from '../math/geometry.ts';
import { insideOutline, type Point2 } from '../math/polygon.ts';
import { edgeLoop, type Edge } from '../model/mesh/edge-loop.ts';
import { OUT_OF_REACH, visibilityOf } from '../model/mesh/visibility.ts';
import type { PanePoint } from '../viewport/viewport.ts';
import type { ToolContext } from './context.ts';
import { posedHitAt, spotAt } from './spot.ts';

/** A click this near to a vertex takes it, in pixels, even from beside the surface. */
const CLICK_REACH = 8;

export async function verticesInside(
  { editor, viewport }: ToolContext,
  pane: number,
  outline: readonly Point2[],
  through: boolean,
): Promise<VertexSet> {
  const doc = editor.doc.value;
  const flags = visibilityOf(doc).vertices;
  const isInside = insideOutline(outline, viewport.camera.height);
  const places = await viewport.screenPlaces(pane, through);
  return setWhere(
    doc.model,
    (vertex) => !(flags[vertex] & OUT_OF_REACH) && isInside(places[2 * vertex], places[2 * vertex + 1]),
  );
}

/** The nearest corner of the triangle under the point. Off the surface, the nearest vertex in sight within reach. */
export async function vertexAt(
  { editor, viewport, picture }: ToolContext,
  point: PanePoint,
): Promise<VertexSet> {
  const doc = editor.doc.value;
  const spot = await spotAt(viewport, picture.value, point);
  if (spot) return setOf(doc.model, [spot.vertex]);
  const flags = visibilityOf(doc).vertices;
  const places = await viewport.screenPlaces(point.pane, false);
  let nearest: number[] = [];
  let leastSquared = CLICK_REACH ** 2;
  for (let vertex = 0; vertex < flags.length; vertex++) {
    if (places[2 * vertex] < 0 || flags[vertex] & OUT_OF_REACH) continue;
    const squared = (places[2 * vertex] - point.x) ** 2 + (places[2 * vertex + 1] - point.y) ** 2;
    if (squared < leastSquared) [nearest, leastSquared] = [[vertex], squared];
  }
  return setOf(doc.model, nearest);
}

/** The loop through the edge that is nearest to the point. */
export async function loopAt(
  { editor, viewport, picture }: ToolContext,
  point: PanePoint,
): Promise<VertexSet> {
  const { model } = editor.doc.value;
  const hit = await posedHitAt(viewport, picture.value, point);
  if (!hit) return setOf(model, []);
  const sides = hit.corners.map((from, i) => {
    const next = (i + 1) % 3;
    const edge: Edge = [from, hit.corners[next]];
    return { edge, gap: distanceToSegment(hit.position, hit.posedCorners[i], hit.posedCorners[next]) };
  });
  const nearestFirst = sides.sort((a, b) => a.gap - b.gap).map(({ edge }) => edge);
  return setOf(model, edgeLoop(model, nearestFirst));
}

export async function shellAt({ editor, viewport }: ToolContext, point: PanePoint): Promise<VertexSet> {
  const { model } = editor.doc.value;
  const hit = await viewport.pick(point);
  return wholeShells(model, setOf(model, hit?.corners ?? []));
}

export async function materialAt({ editor, viewport }: ToolContext, point: PanePoint): Promise<VertexSet> {
  const { model } = editor.doc.value;
  const hit = await viewport.pick(point);
  return hit ? wholeMaterial(model, hit.triangle) : setOf(model, []);
}
