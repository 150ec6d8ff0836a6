import { signal } from '@preact/signals';
import { blendShapesOf } from '../../model/mesh/blend-shapes.ts';
import { InputError } from '../../model/input-error.ts';
import type { Command } from './command.ts';

/** True from the command until the sliders' search box has taken the focus. */
export const shapeSearchWanted = signal(false);

export const SHAPE_COMMANDS: readonly Command[] = [
  {
    label: 'Blend shapes',
    also: 'morph targets shape keys expressions sliders',
    run({ editor, display }) {
      const { model } = editor.doc.value;
      if (blendShapesOf(model).size === 0) throw new InputError(`${model.name} has no blend shapes.`);
      display.showTab('details');
      shapeSearchWanted.value = true;
    },
  },
  {
    label: 'Reset all blend shapes',
    also: 'morph targets shape keys expressions',
    run: ({ editor }) => editor.playhead.shapes.resetAll(),
  },
];
