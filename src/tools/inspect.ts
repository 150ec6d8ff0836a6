import { batch } from '@preact/signals-core';
import { boneAt } from '../viewport/bone-overlay.ts';
import type { Tool } from '../viewport/pointer.ts';
import type { PanePoint } from '../viewport/viewport.ts';
import type { ToolContext } from './context.ts';
import { spotAt } from './spot.ts';

export const picksBone = ({ altKey, shiftKey, ctrlKey, metaKey }: PointerEvent): boolean =>
  altKey || (shiftKey && (ctrlKey || metaKey));

/** The bone drawn at a point if the skeleton is on show, or else the one that moves the surface there. */
export async function boneUnder(
  { editor, viewport, picture, skeletonShown }: ToolContext,
  point: PanePoint,
): Promise<string | undefined> {
  const drawn = skeletonShown.value
    ? boneAt(viewport.camera, editor.doc.value, viewport.pose, point.x, point.y)
    : undefined;
  return drawn?.name ?? (await spotAt(viewport, picture.value, point))?.bone;
}

export const pickBone = async (context: ToolContext, point: PanePoint): Promise<void> =>
  context.editor.selection.selectBone(await boneUnder(context, point));

/** A click puts a vertex in the probe. Presses on handles go to `handles`. */
export function inspectTool(context: ToolContext, handles: Required<Tool>, showProbe: () => void): Tool {
  const { editor, viewport, picture, messages } = context;
  const probe = async (point: PanePoint): Promise<void> => {
    const spot = await spotAt(viewport, picture.value, point);
    batch(() => {
      if (spot && !editor.selection.bone.value) editor.selection.selectBone(spot.bone);
      editor.selection.probe(spot?.vertex ?? null);
      if (spot) showProbe();
    });
  };
  return {
    press: (point, event) => handles.press(point, event),
    hover: (point) => handles.hover(point),
    click: (point, event) => {
      const picking = picksBone(event) ? pickBone(context, point) : probe(point);
      picking.catch((error) => messages.fail(error));
    },
  };
}
