// What strokes lay down: map values, or a selection.
import { vec3d } from 'wgpu-matrix';
import { BRUSHES, type BrushName, type Dab } from '../brushes/brushes.ts';
import { paint, type PaintOptions } from '../edits/paint.ts';
import { requireUnlocked } from '../edits/rows.ts';
import type { Selection } from '../editor/selection.ts';
import { listOf } from '../math/lists.ts';
import type { Document } from '../model/document.ts';
import { InputError } from '../model/input-error.ts';
import { bindPosition } from '../model/mesh/bind-space.ts';
import { seamsOf } from '../model/mesh/seams.ts';
import { EMPTY_MAP, valueAt, withValues, type WeightMap } from '../model/weight-map.ts';
import type { ToolContext } from './context.ts';
import type { PaintSettings } from './paint-settings.ts';
import { strokeRemarks } from './stroke-remarks.ts';
import type { StrokeTarget } from './stroke.ts';

/** The map that painting goes to. Throws with the reason when there is none. */
export function requireMap({ map, bone }: Selection): string {
  if (map.value !== undefined) return map.value;
  throw new InputError(
    bone.value
      ? `"${bone.value.name}" works by distance alone. Give it a map to paint.`
      : 'Choose a bone to paint: click one in the list, or Alt-click the character.',
  );
}

/** What a stroke paints, and how. */
export interface StrokePlan {
  readonly map: string;
  readonly brush: BrushName;
  readonly strength: number;
  readonly options: PaintOptions;
}

export const planStroke = (
  selection: Selection,
  settings: PaintSettings,
  brush: BrushName,
  inverted: boolean,
): StrokePlan => ({
  map: requireMap(selection),
  brush,
  strength: settings.strengths[brush].value,
  options: {
    setting: settings.settings[brush].value,
    inverted,
    bounded: settings.bounded.value,
    autoNormalize: settings.autoNormalize.value,
    mirror: settings.mirror.value,
  },
});

/** With a `mask`, only the vertices on which it is non-zero are painted. */
export function brushTarget(
  { editor, messages }: Pick<ToolContext, 'editor' | 'messages'>,
  settings: PaintSettings,
  { map, brush, strength, options }: StrokePlan,
  mask: WeightMap | undefined,
): StrokeTarget {
  requireUnlocked(editor.doc.value, map);
  const gesture = editor.beginGesture(`${BRUSHES[brush].label} on ${map}`);
  const before = editor.doc.value;
  const touched = new Set<number>();
  const sum = vec3d.create();
  const point = vec3d.create();
  let wasMasked = false;
  const layOne = (doc: Document, dab: Dab): Document => {
    const allowed = [...dab].filter(([vertex]) => !mask || valueAt(mask, vertex) !== 0);
    wasMasked ||= allowed.length < dab.size;
    for (const [vertex] of allowed) {
      if (!touched.has(vertex)) vec3d.add(sum, bindPosition(doc.model, vertex, point), sum);
      touched.add(vertex);
    }
    const amounts = new Map(allowed.map(([vertex, amount]) => [vertex, amount * strength]));
    return paint(map, BRUSHES[brush], amounts, options)(doc);
  };
  const remarks = (isWhole: boolean): string[] => {
    const doc = editor.doc.value;
    const isUndone = doc.maps === before.maps;
    if (!gesture.active) return isWhole || isUndone ? [] : ['Another edit cut that stroke short.'];
    if (wasMasked && touched.size === 0)
      return ['That stroke was outside the selection, so it changed nothing. Escape deselects.'];
    return strokeRemarks(doc, map, touched, options);
  };
  return {
    get isOpen() {
      return gesture.active;
    },
    lay(dabs) {
      gesture.apply((doc) => dabs.reduce(layOne, doc));
      if (editor.doc.value !== before)
        settings.noteStroke(editor.doc.value, vec3d.divScalar(sum, touched.size));
    },
    cancel: () => gesture.cancel(),
    finish(isWhole) {
      const sentences = remarks(isWhole);
      gesture.commit();
      if (sentences.length > 0) messages.tell(sentences.join(' '));
    },
  };
}

export function selectionTarget({ editor }: Pick<ToolContext, 'editor'>, deselect: boolean): StrokeTarget {
  const { vertices } = editor.selection;
  const { model } = editor.doc.value;
  const { leaders, twins } = seamsOf(model);
  const before = vertices.value;
  const isOpen = (): boolean => editor.doc.value.model === model;
  return {
    get isOpen() {
      return isOpen();
    },
    lay(dabs) {
      const covered = dabs
        .flatMap((dab) => [...dab.keys()])
        .flatMap((vertex) => [...listOf(twins, leaders[vertex])]);
      const selected = withValues(
        vertices.value ?? EMPTY_MAP,
        covered.map((vertex) => [vertex, deselect ? 0 : 1]),
      );
      // A stroke that selects nothing does not start a selection.
      if (vertices.value || selected.size > 0) vertices.value = selected;
    },
    cancel() {
      if (isOpen()) vertices.value = before;
    },
    finish: () => undefined,
  };
}
