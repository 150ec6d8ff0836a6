import { boxDiagonal } from '../../math/geometry.ts';
import type { Document } from '../../model/document.ts';
import type { SolverScope } from '../region.ts';

export const DEFAULT_ANGLE = 35;
/** As a share of the size of the source's model. */
const DEFAULT_DISTANCE = 0.05;

export const defaultDistance = (source: Document): number =>
  DEFAULT_DISTANCE * boxDiagonal(source.model.bounds);

export interface SourceChoice {
  /** Another file. Without it, weights come from the document itself, outside the scope. */
  readonly from?: Document;
  /** By name. The default is all that have weights, except what is hidden in another file. */
  readonly sourceMeshes?: readonly string[];
}

export interface TransferSettings extends SourceChoice {
  readonly scope: SolverScope;
  /** In metres: how far a vertex may be from its match. */
  readonly distance?: number;
  /** In degrees, from 0 to 90: how far the two surfaces may be turned from each other at a match. */
  readonly angle?: number;
  /** Lets meshes ride on the source however far from it they are. Otherwise that is refused as a mistake. */
  readonly allowsApart?: boolean;
}
