import { batch } from '@preact/signals-core';
import { boneAt } from '../viewport/bone-overlay.ts';
import type { Tool } from '../viewport/pointer.ts';
import type { PanePoint } from '../viewport/viewport.ts';
import type { ToolContext } from './context.ts';
import { spotAt } from './surface.ts';

export const picksBone = ({ altKey, shiftKey, ctrlKey, metaKey }: PointerEvent): boolean =>
  altKey || (shiftKey && (ctrlKey || metaKey));

/** Selects the bone drawn at a point if the skeleton is on show, or else the one that moves the surface there. */
export async function pickBone(
  { editor, viewport, picture }: ToolContext,
  point: PanePoint,
  skeleton: boolean,
): Promise<void> {
  const drawn = skeleton
    ? boneAt(viewport.camera, editor.doc.value, viewport.pose, point.x, point.y)
    : undefined;
  editor.selection.selectBone(drawn?.name ?? (await spotAt(viewport, picture.value, point))?.bone);
}

/** A click puts a vertex in the probe. */
export function inspectTool(context: ToolContext, skeletonShown: () => boolean): Tool {
  const { editor, viewport, picture, messages } = context;
  const probe = async (point: PanePoint): Promise<void> => {
    const spot = await spotAt(viewport, picture.value, point);
    batch(() => {
      editor.selection.vertex.value = spot?.vertex ?? null;
      if (spot && !editor.selection.bone.value) editor.selection.selectBone(spot.bone);
    });
  };
  return {
    click: (point, event) =>
      void (picksBone(event) ? pickBone(context, point, skeletonShown()) : probe(point)).catch((error) =>
        messages.fail(error),
      ),
  };
}
