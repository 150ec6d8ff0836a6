import { vec3d } from 'wgpu-matrix';
import type { Picture } from '../gpu/frame.ts';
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
  const pane = picture.panes[point.pane];
  const { doc, state } = pane;
  const skinner = new Skinner(pane);
  // Taken before the wait, so that a playing clip has not moved on.
  skinner.setPose(viewport.poseOf(doc));
  const hit = await viewport.pick(point);
  if (!hit) return undefined;
  const gaps = hit.corners.map((corner) => vec3d.distance(skinner.skin(corner), hit.position));
  const vertex = hit.corners[gaps.indexOf(Math.min(...gaps))];
  return { vertex, bone: skeletonOf(doc).names[strongestBone(doc, vertex, state) ?? -1] };
}
