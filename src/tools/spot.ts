import { vec3d } from 'wgpu-matrix';
import { stateIn, type Picture } from '../gpu/frame.ts';
import { skeletonOf } from '../model/skeleton/skeleton.ts';
import type { PanePoint, Viewport } from '../viewport/viewport.ts';
import { strongestBone } from '../weights/explain.ts';
import { Skinner } from '../weights/skin.ts';

export interface Spot {
  readonly vertex: number;
  /** The bone that moves it most, in the pane's state. */
  readonly bone: string | undefined;
}

/** The nearest corner of the triangle under a point. */
export async function spotAt(
  viewport: Viewport,
  picture: Picture,
  point: PanePoint,
): Promise<Spot | undefined> {
  const { doc, engine, panes } = picture;
  const pane = panes[point.pane];
  // Taken before the wait, so that a playing clip has not moved on.
  const skinner = new Skinner(doc, viewport.pose, engine);
  const hit = await viewport.pick(point);
  if (!hit) return undefined;
  const gaps = hit.corners.map((corner) => vec3d.distance(skinner.skin(corner, pane), hit.position));
  const vertex = hit.corners[gaps.indexOf(Math.min(...gaps))];
  return { vertex, bone: skeletonOf(doc).names[strongestBone(doc, vertex, stateIn(picture, pane)) ?? -1] };
}
