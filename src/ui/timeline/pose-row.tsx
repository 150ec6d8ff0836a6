import { useComputed } from '@preact/signals';
import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { poseIndexAt, testPosesOf, timeOfPose } from '../../evaluate/test-clip.ts';
import type { Document } from '../../model/document.ts';
import { useWorkspace } from '../workspace-context.ts';
import { drawThumbnail } from './thumbnail.ts';

/** In pixels: twice what is shown, which smooths the edges. */
const THUMBNAIL_SIZE = 112;
/** In milliseconds: how long drawing may hold the page at a time, and how long after an edit it starts again. */
const SLICE_TIME = 6;
const SETTLE_TIME = 400;

/** A picture of the character in each test pose. Tab comes to the one on show, and the arrows go to the others. */
export function PoseRow(): JSX.Element {
  const { editor } = useWorkspace();
  const { playhead } = editor;
  const doc = editor.committed.value;
  const poses = testPosesOf(doc);
  const current = useComputed(() => poseIndexAt(editor.committed.value, playhead.time.value)).value;
  const row = useRef<HTMLDivElement>(null);
  const drawnModel = useRef<Document['model'] | undefined>(undefined);

  useEffect(() => {
    const work = drawAll(doc, [...row.current!.querySelectorAll('canvas')]);
    const drawSome = (): void => {
      const until = performance.now() + SLICE_TIME;
      while (performance.now() < until) if (work.next().done) return;
      timer = setTimeout(drawSome);
    };
    let timer = setTimeout(drawSome, drawnModel.current === doc.model ? SETTLE_TIME : 0);
    drawnModel.current = doc.model;
    return () => clearTimeout(timer);
  }, [doc]);

  const show = (index: number): void => {
    playhead.play(false);
    playhead.seek(timeOfPose(index));
  };
  const onKeyDown = (event: KeyboardEvent, index: number): void => {
    const last = poses.length - 1;
    const targets: Partial<Record<string, number>> = {
      ArrowLeft: index === 0 ? last : index - 1,
      ArrowRight: index === last ? 0 : index + 1,
      Home: 0,
      End: last,
    };
    const target = targets[event.key];
    if (target === undefined) return;
    event.preventDefault();
    show(target);
    row.current!.querySelectorAll('button')[target].focus();
  };
  return (
    <div ref={row} class="pose-row" role="toolbar" aria-label="Test poses">
      {poses.map(({ name }, index) => (
        <button
          type="button"
          aria-pressed={index === current}
          tabIndex={index === current ? 0 : -1}
          onKeyDown={(event) => onKeyDown(event, index)}
          onClick={(event) => {
            // After a click of the pointer, Space should play.
            if (event.detail > 0) event.currentTarget.blur();
            show(index);
          }}
        >
          <canvas width={THUMBNAIL_SIZE} height={THUMBNAIL_SIZE} aria-hidden="true" />
          {name}
        </button>
      ))}
    </div>
  );
}

function* drawAll(doc: Document, canvases: readonly HTMLCanvasElement[]): Generator<void> {
  for (const [index, canvas] of canvases.entries()) {
    const pixels = yield* drawThumbnail(doc, index, THUMBNAIL_SIZE);
    canvas.getContext('2d')!.putImageData(new ImageData(pixels, THUMBNAIL_SIZE), 0, 0);
  }
}
