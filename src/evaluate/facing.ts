// Which way a character faces, as a yaw about Y from +Z toward +X, in whole quarter turns.
import { mat4d, vec3d } from 'wgpu-matrix';
import { IDENTITY, tryInverse } from '../math/affine.ts';
import { looseAnatomyOf } from '../humanoid/anatomy.ts';
import { asImported, type Document } from '../model/document.ts';
import type { Pose } from '../model/skeleton/pose.ts';
import { poseAt } from './evaluate.ts';

const QUARTER = Math.PI / 2;
/** Hips that are turned by less than this are taken for a stance, and not for a turn of the whole body. */
const STANCE = 0.4 * Math.PI;

const toQuarters = (yaw: number): number => QUARTER * ((Math.round(yaw / QUARTER) + 4) % 4);

/** It goes by the line of the hips, which stays level when a body bows or lies on its back. Undefined unless it is a humanoid. */
function yawIn(doc: Document, pose: Pose): number | undefined {
  const body = looseAnatomyOf(doc);
  if (!body) return undefined;
  const hips = body.nodes.hips!;
  const sinceBind = mat4d.multiply(pose.world[hips], tryInverse(body.skeleton.bindWorld[hips]) ?? IDENTITY);
  const left = vec3d.transformMat4Upper3x3(body.left, sinceBind);
  return Math.atan2(-left[2], left[0]) || 0;
}

/** In the file's default pose, whatever the artist has posed. What is no humanoid faces the way that its format says. */
export function frontOf(doc: Document): number {
  const imported = asImported(doc);
  const yaw = yawIn(imported, poseAt(imported, { source: 'default', time: 0 }));
  return toQuarters(yaw ?? (doc.model.facesBackward ? Math.PI : 0));
}

/** As `frontOf`, unless the pose has turned it away from there. */
export function frontIn(doc: Document, pose: Pose): number {
  const front = frontOf(doc);
  const yaw = yawIn(doc, pose) ?? front;
  return Math.cos(yaw - front) > Math.cos(STANCE) ? front : toQuarters(yaw);
}
