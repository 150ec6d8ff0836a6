// An FBX's objects and settings, as the rest of the converter looks them up.
import type { Mat4 } from '../../math/types.ts';
import { damaged, requireFinite } from '../gltf/lookup.ts';
import {
  cleanFBXName,
  extractPropertyTemplates,
  findChildByName,
  findDocumentNode,
  getChildren,
  getNodeArray,
  resolveConnections,
  resolveNumberProperty,
  type FBXDocument,
  type FBXNode,
  type FBXObjectMap,
  type FBXPropertyTemplateMap,
} from './babylon.ts';

/** By `TimeMode`. A custom rate is 0 here. */
const FRAME_RATES = [30, 120, 100, 60, 50, 48, 30, 30, 29.97, 29.97, 25, 24, 120, 23.976, 0, 96, 72, 59.94];

export interface FbxObject {
  readonly id: number;
  readonly node: FBXNode;
}

export const nameOf = (node: FBXNode): string => cleanFBXName(String(node.properties[1]?.value ?? ''));

/** Such as "Mesh", "LimbNode" or "Cluster". */
export const classOf = (node: FBXNode): unknown => node.properties[2]?.value;

export const valueIn = (node: FBXNode, child: string): unknown =>
  findChildByName(node, child)?.properties[0]?.value;

export const arrayIn = (node: FBXNode, child: string): ArrayLike<number> =>
  getNodeArray(findChildByName(node, child)) ?? [];

export function matrixIn(node: FBXNode, child: string): Mat4 | undefined {
  const numbers = arrayIn(node, child);
  return numbers.length === 16
    ? Float64Array.from(requireFinite(numbers, `the bind matrix of "${nameOf(node)}"`))
    : undefined;
}

export class FbxFile {
  readonly document: FBXDocument;
  readonly objects: FBXObjectMap;
  readonly templates: FBXPropertyTemplateMap;
  /** Sentences about what could not be carried over. */
  readonly notices = new Set<string>();

  constructor(document: FBXDocument) {
    this.document = document;
    this.objects = resolveConnections(document);
    this.templates = extractPropertyTemplates(document);
  }

  /** The objects of one kind, and perhaps one class, that are connected to `id`. */
  under(id: number, kind: string, only?: string): FbxObject[] {
    return getChildren(this.objects, id, kind).filter(
      ({ node }) => only === undefined || classOf(node) === only,
    );
  }

  get frameRate(): number {
    const rate = FRAME_RATES[this.#setting('TimeMode', 0)] || this.#setting('CustomFrameRate', 30);
    return rate >= 1 && rate <= 120 ? rate : 30;
  }

  /** From the file's axes and units to metres, with Y up and Z forward. */
  get toMetres(): Mat4 {
    const metres = this.#setting('UnitScaleFactor', 1) / 100;
    const matrix = new Float64Array(16);
    const axes = ['Coord', 'Up', 'Front'].map((name, row) => {
      const axis = this.#setting(`${name}Axis`, row);
      matrix[4 * axis + row] = this.#setting(`${name}AxisSign`, 1) < 0 ? -metres : metres;
      return axis;
    });
    if (!(metres > 0 && metres < Infinity) || ![0, 1, 2].every((axis) => axes.includes(axis)))
      throw damaged('its units or axes make no sense');
    matrix[15] = 1;
    return matrix;
  }

  #setting(name: string, fallback: number): number {
    const settings = findDocumentNode(this.document, 'GlobalSettings');
    return settings ? resolveNumberProperty(settings, undefined, name, fallback) : fallback;
  }
}
