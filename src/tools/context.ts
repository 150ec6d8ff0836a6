import type { ReadonlySignal } from '@preact/signals-core';
import type { Editor } from '../editor/editor.ts';
import type { Edit } from '../edits/edit.ts';
import type { Picture } from '../gpu/frame.ts';
import type { Viewport } from '../viewport/viewport.ts';

/** What a tool works with. */
export interface ToolContext {
  readonly editor: Editor;
  readonly viewport: Viewport;
  readonly picture: ReadonlySignal<Picture>;
  readonly skeletonShown: ReadonlySignal<boolean>;
  /** Makes one undo step, or says why it cannot. Returns whether it worked. */
  readonly edit: (label: string, edit: Edit) => boolean;
  readonly messages: { tell(text: string): void; fail(error: unknown): void };
}
