import { batch } from '@preact/signals';
import type { Edit } from '../../edits/edit.ts';
import type { PoseSource } from '../../evaluate/evaluate.ts';
import type { View } from '../../gpu/frame.ts';
import { STATES } from '../../model/rig.ts';
import type { Orbit } from '../../viewport/camera.ts';
import type { Field } from '../field.ts';
import { BUILT_IN, type Bundled } from '../built-in.ts';
import type { Workspace } from '../workspace.ts';

/** A small scene that shows one idea. */
export interface Example {
  /** Its link is `?example=` and this. */
  readonly id: string;
  readonly title: string;
  readonly caption: string;
  /** One thing to try. */
  readonly attempt: string;
  /** The built-in character, unless it says otherwise. */
  readonly file?: Bundled;
  readonly setUp?: Edit;
  readonly source?: PoseSource;
  readonly orbit?: Orbit;
  /** One about weights opens in three panes, and one about posing in one. */
  readonly about:
    | { readonly bone: string; readonly vertex?: number; readonly view?: View }
    | { readonly constraint: string; readonly handle?: string };
  readonly controls?: (workspace: Workspace) => (Field | false)[];
}

/** Returns whether it opened. */
export async function openExample(workspace: Workspace, example: Example): Promise<boolean> {
  const { files, editor, display, viewport } = workspace;
  const { playhead, selection } = editor;
  const { about, source } = example;
  if (!(await files.openBundled(example.file ?? BUILT_IN, example.setUp))) return false;
  history.replaceState(null, '', `?example=${example.id}`);
  batch(() => {
    display.enter('bone' in about ? 'inspect' : 'pose');
    display.showChecks(false);
    display.panes.value = 'bone' in about ? STATES : ['b'];
    display.view.value = ('bone' in about && about.view) || 'shaded';
    display.skeleton.value = false;
    if (source !== undefined) playhead.choose(source);
    playhead.play(true);
    if ('bone' in about) {
      selection.selectBone(about.bone);
      selection.vertex.value = about.vertex ?? null;
    } else selection.selectConstraint(about.constraint, about.handle);
    viewport.framer.startOver(structuredClone(example.orbit));
    workspace.example.value = { ...example, model: editor.doc.value.model };
  });
  return true;
}
