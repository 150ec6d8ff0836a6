// Where the artist is, apart from the document: what a reload should come back to.
import { batch } from '@preact/signals';
import * as z from 'zod/mini';
import type { Editor } from '../editor/editor.ts';
import { same } from '../edits/settings.ts';
import { NAMED_SOURCES } from '../evaluate/evaluate.ts';
import { VIEWS } from '../gpu/frame.ts';
import type { Viewport } from '../viewport/viewport.ts';
import { PANES } from '../weights/engine-weights.ts';
import { MODES, type Display } from './display.ts';

export interface Surroundings {
  readonly editor: Editor;
  readonly viewport: Viewport;
  readonly display: Display;
}

const placeSchema = z.object({
  source: z.union([z.int(), z.enum(NAMED_SOURCES)]),
  time: z.number(),
  playing: z.boolean(),
  bone: z.optional(z.string()),
  vertex: z.nullish(z.int().check(z.gte(0))),
  mode: z.enum(MODES),
  view: z.enum(VIEWS),
  states: z.array(z.enum(PANES)).check(z.minLength(1)),
  engine: z.optional(
    z.object({
      maxInfluences: z.optional(z.int().check(z.gte(1))),
      weightBits: z.optional(z.literal([8, 16])),
      raw: z.boolean(),
    }),
  ),
  skeleton: z.boolean(),
  orbit: z.optional(
    z.object({
      target: z.tuple([z.number(), z.number(), z.number()]),
      yaw: z.number(),
      pitch: z.number(),
      distance: z.number(),
    }),
  ),
});

export function readPlace({ editor, viewport, display }: Surroundings): z.input<typeof placeSchema> {
  const { playhead, selection } = editor;
  return {
    source: playhead.source.value,
    // A running clock is no change worth writing down.
    time: playhead.playing.value ? playhead.time.peek() : playhead.time.value,
    playing: playhead.playing.value,
    bone: selection.bone.value?.name,
    vertex: selection.vertex.value,
    mode: display.mode.value,
    view: display.view.value,
    states: [...display.panes.value],
    engine: display.engine.value,
    skeleton: display.skeleton.value,
    orbit: viewport.framer.chosenOrbit,
  };
}

/** A place that cannot be read is passed over: it holds none of the artist's work. */
export function goToPlace({ editor, viewport, display }: Surroundings, stored: unknown): void {
  const place = placeSchema.safeParse(stored).data;
  if (!place) return;
  const { playhead, selection, doc } = editor;
  batch(() => {
    if (typeof place.source !== 'number' || doc.value.model.clips[place.source])
      playhead.choose(place.source);
    playhead.seek(place.time);
    playhead.play(place.playing);
    selection.selectBone(place.bone);
    if ((place.vertex ?? Infinity) < doc.value.model.vertexCount) selection.vertex.value = place.vertex!;
    display.mode.value = place.mode;
    display.view.value = place.view;
    display.panes.value = place.states;
    if (place.engine && !same(place.engine, display.engine.value)) display.engine.value = place.engine;
    display.skeleton.value = place.skeleton;
    viewport.framer.startOver(place.orbit);
  });
}
