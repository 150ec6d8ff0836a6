// What strokes lay down: map values, or a selection.
import { BRUSHES, type BrushName, type Dab } from '../brushes/brushes.ts';
import { paint } from '../edits/paint.ts';
import { requireUnlocked } from '../edits/rows.ts';
import type { Selection } from '../editor/selection.ts';
import { listOf } from '../math/lists.ts';
import type { Document } from '../model/document.ts';
import { InputError } from '../model/input-error.ts';
import { mirroredMap, vertexPairsOf } from '../model/mesh/mirror-pairs.ts';
import { seamsOf } from '../model/mesh/seams.ts';
import { valueAt, withValues } from '../model/weight-map.ts';
import type { ToolContext } from './context.ts';
import type { PaintSettings } from './paint-settings.ts';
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

export function brushTarget(
  { editor, messages }: ToolContext,
  settings: PaintSettings,
  name: BrushName,
  inverted: boolean,
): StrokeTarget {
  const map = requireMap(editor.selection);
  const { model } = editor.doc.value;
  requireUnlocked(editor.doc.value, map);
  const gesture = editor.beginGesture(`${BRUSHES[name].label} on ${map}`);
  const strength = settings.strengths[name].value;
  const mask = editor.selection.vertices.value;
  const options = {
    setting: settings.settings[name].value,
    inverted,
    bounded: settings.bounded.value,
    autoNormalize: settings.autoNormalize.value,
    mirror: settings.mirror.value,
  };
  const touched = new Set<number>();
  let wasMasked = false;
  const layOne = (doc: Document, dab: Dab): Document => {
    const allowed = [...dab].filter(([vertex]) => mask.size === 0 || valueAt(mask, vertex) !== 0);
    wasMasked ||= allowed.length < dab.size;
    for (const [vertex] of allowed) touched.add(vertex);
    return paint(
      map,
      BRUSHES[name],
      new Map(allowed.map(([vertex, amount]) => [vertex, amount * strength])),
      options,
    )(doc);
  };
  return {
    lay: (dabs) => gesture.apply((doc) => dabs.reduce(layOne, doc)),
    cancel: () => gesture.cancel(),
    finish() {
      const shortfall =
        gesture.active && options.mirror ? mirrorShortfall(editor.doc.value, map, touched) : undefined;
      gesture.commit();
      if (editor.doc.value.model === model) settings.noteStroke(model, touched);
      if (shortfall) messages.tell(shortfall);
      if (wasMasked && touched.size === 0)
        messages.tell('That stroke was outside the selection, so it changed nothing. Escape deselects.');
    },
  };
}

function mirrorShortfall(doc: Document, map: string, touched: ReadonlySet<number>): string | undefined {
  const other = mirroredMap(doc, map);
  if (other === undefined) return `Not mirrored: "${map}" has no partner on the other side.`;
  if (doc.rig.lockedMaps.includes(other)) return `Not mirrored: "${other}" is locked.`;
  const unmatched = [...touched].filter((vertex) => vertexPairsOf(doc).sources[vertex] < 0).length;
  return unmatched > 0
    ? `${unmatched} of the ${touched.size} painted vertices have no mirror image.`
    : undefined;
}

export function selectionTarget({ editor }: ToolContext, deselect: boolean): StrokeTarget {
  const { vertices } = editor.selection;
  const { model } = editor.doc.value;
  const { leaders, twins } = seamsOf(model);
  const before = vertices.value;
  return {
    lay(dabs) {
      if (editor.doc.value.model !== model) return;
      const covered = dabs
        .flatMap((dab) => [...dab.keys()])
        .flatMap((vertex) => [...listOf(twins, leaders[vertex])]);
      vertices.value = withValues(
        vertices.value,
        covered.map((vertex) => [vertex, deselect ? 0 : 1]),
      );
    },
    cancel: () => {
      vertices.value = before;
    },
    finish: () => undefined,
  };
}
