// Keeps the tools that read or change weights to the panes that show the working version.
import type { Drag, Tool } from '../../viewport/pointer.ts';
import type { PanePoint } from '../../viewport/viewport.ts';
import type { Mode } from '../display.ts';
import type { Messages } from '../messages.ts';
import type { Preview } from '../repair/preview.ts';
import type { Comparison } from './comparison.ts';
import { NOW } from './versions.ts';

const IDLE_DRAG: Drag = { move: () => undefined, end: () => undefined, cancel: () => undefined };

const WORK = { paint: 'Paint', select: 'Select', inspect: 'Probe' };

/** Stands in for the tools while a preview shows other vertices or nodes. A drag still moves the camera. */
export function heldByPreview(mode: Mode, preview: Preview, messages: Messages): Tool {
  const refuse = (): undefined => {
    messages.tell(
      `The preview of ${preview.job.peek()?.label} is only to look at. Apply or cancel it first.`,
    );
  };
  return mode === 'paint' || mode === 'select' ? { press: refuse } : { click: refuse };
}

/** All panes share the pose, so handles work in any of them. */
export function inWorkingPanes(tool: Tool, mode: Mode, comparison: Comparison, messages: Messages): Tool {
  if (mode === 'pose') return tool;
  const isWorking = ({ pane }: PanePoint): boolean => comparison.choices.value[pane].version === NOW;
  const refuse = ({ pane }: PanePoint): void => {
    const shows = comparison.captionOf(comparison.choices.value[pane]);
    const remedy = comparison.isFlipped.value
      ? 'Flip back first.'
      : `${WORK[mode]} in a pane that shows "Now". A pane's title sets what it shows.`;
    messages.tell(`This pane shows "${shows}", which is only to look at. ${remedy}`);
  };
  return {
    press(point, event) {
      if (mode === 'inspect' || isWorking(point)) return tool.press?.(point, event);
      refuse(point);
      return IDLE_DRAG;
    },
    click: (point, event) => (isWorking(point) ? tool.click?.(point, event) : refuse(point)),
    hover: (point) => tool.hover?.(mode === 'inspect' || (point && isWorking(point)) ? point : null),
  };
}
