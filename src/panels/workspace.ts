// Puts the page's parts together. Panels get the result through `useWorkspace`.
import { computed, signal, type Signal } from '@preact/signals';
import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { Edit } from '../edits/edit.ts';
import { Editor } from '../editor/editor.ts';
import { watch } from '../editor/watch.ts';
import type { Cursor, Picture } from '../gpu/frame.ts';
import { emptyDocument } from '../model/assemble.ts';
import { EMPTY_MAP } from '../model/weight-map.ts';
import type { ToolContext } from '../tools/context.ts';
import { inspectTool } from '../tools/inspect.ts';
import { PaintSettings } from '../tools/paint-settings.ts';
import { PaintTool } from '../tools/paint.ts';
import { drawSelectedBone, drawSkeleton } from '../viewport/bone-overlay.ts';
import type { Overlay } from '../viewport/pen.ts';
import { PointerRouter } from '../viewport/pointer.ts';
import { ProbeMarker } from '../viewport/probe-overlay.ts';
import { Viewport } from '../viewport/viewport.ts';
import { Display } from './display.ts';
import { Files } from './files.ts';
import { Messages } from './messages.ts';

export interface Workspace extends ToolContext {
  readonly messages: Messages;
  readonly display: Display;
  readonly brush: PaintSettings;
  readonly pointer: PointerRouter;
  readonly files: Files;
  readonly dialog: Signal<'export' | 'keys' | undefined>;
  /** Makes one undo step, or says why it cannot. Returns whether it worked. */
  readonly edit: (label: string, edit: Edit) => boolean;
}

export const WorkspaceContext = createContext<Workspace | undefined>(undefined);

export const useWorkspace = (): Workspace => useContext(WorkspaceContext)!;

export function createWorkspace(device: GPUDevice): Workspace {
  const editor = new Editor(emptyDocument());
  const { selection, playhead } = editor;
  const [display, messages, brush] = [new Display(), new Messages(), new PaintSettings()];
  const cursor = signal<Cursor | null>(null);
  const picture = computed((): Picture => ({
    doc: editor.doc.value,
    states: display.states.value,
    view: display.view.value,
    reference: display.reference.value,
    wireframe: display.wireframe.value,
    bone: selection.bone.value?.node ?? -1,
    map: (selection.map.value !== undefined && editor.doc.value.maps.get(selection.map.value)) || EMPTY_MAP,
    selection: selection.vertices.value,
    cursor: cursor.value,
  }));

  const marker = new ProbeMarker();
  const overlay: Overlay = (pen, { doc, states }, pose, state) => {
    if (display.skeleton.value) drawSkeleton(pen, doc, pose);
    if (selection.bone.value) drawSelectedBone(pen, doc, pose, selection.bone.value);
    if (selection.vertex.value !== null) marker.draw(pen, doc, pose, state, selection.vertex.value);
    if (display.mode.value === 'paint') tools.paint.drawCursor(pen, states.indexOf(state));
  };
  const viewport = new Viewport(device, {
    picture: () => picture.value,
    moment: () => playhead.moment,
    advance(seconds) {
      playhead.advance(seconds);
      return playhead.playing.value;
    },
    overlay,
    report: (message) => messages.fail(message),
    onCamera: () => files.notePlace(),
  });
  const drawn = [
    picture,
    playhead.source,
    playhead.time,
    playhead.playing,
    display.skeleton,
    display.mode,
    selection.vertex,
    brush.radius,
  ];
  watch(() => drawn.map(({ value }) => value), viewport.redraw);

  const context = { editor, viewport, picture, messages };
  const skeletonShown = (): boolean => display.skeleton.value;
  const tools = {
    pose: inspectTool(context, skeletonShown),
    paint: new PaintTool(context, brush, cursor, skeletonShown),
    inspect: inspectTool(context, skeletonShown),
  };
  display.mode.subscribe(() => tools.paint.hover(null));
  const pointer = new PointerRouter(
    viewport,
    () => tools[display.mode.value],
    () => display.navigation.value,
  );
  const files = new Files({ editor, viewport, display, messages });

  const edit = (label: string, change: Edit): boolean => {
    try {
      editor.apply(label, change);
      return true;
    } catch (error) {
      messages.fail(error);
      return false;
    }
  };
  return { ...context, display, brush, pointer, files, dialog: signal(), edit };
}
