import type { Signal } from '@preact/signals';
import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import { clamp } from '../../math/scalar.ts';
import './splitter.css';

const KEY_STEP = 16;

export interface PanelSize {
  /** In CSS pixels. */
  readonly min: number;
  readonly max: number;
  readonly usual: number;
}

interface SplitterProps extends PanelSize {
  readonly label: string;
  /** The edge of its panel that it lies on. The panel must be positioned. */
  readonly edge: 'left' | 'right' | 'top';
  readonly size: Signal<number>;
}

/** An edge that resizes its panel, by dragging or with the arrow keys. A double click restores the usual size. */
export function Splitter({ label, edge, size, min, max, usual }: SplitterProps): JSX.Element {
  const start = useRef({ position: 0, size: 0 });
  const outward = edge === 'right' ? 1 : -1;
  const positionOf = (event: PointerEvent): number => (edge === 'top' ? event.clientY : event.clientX);
  const resize = (to: number): void => {
    size.value = Math.round(clamp(to, min, max));
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const along = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
    if (along) resize(size.value + outward * along * KEY_STEP);
  };
  return (
    <div
      class={`splitter ${edge}`}
      role="separator"
      tabIndex={0}
      aria-label={label}
      aria-orientation={edge === 'top' ? 'horizontal' : 'vertical'}
      aria-valuenow={size.value}
      aria-valuemin={min}
      aria-valuemax={max}
      onKeyDown={onKeyDown}
      onDblClick={() => resize(usual)}
      onPointerDown={(event) => {
        // It takes no focus from the pointer, so the arrow keys go on stepping through time.
        event.preventDefault();
        event.currentTarget.setPointerCapture(event.pointerId);
        const box = event.currentTarget.parentElement!.getBoundingClientRect();
        start.current = { position: positionOf(event), size: edge === 'top' ? box.height : box.width };
      }}
      onPointerMove={(event) => {
        if (!event.currentTarget.hasPointerCapture(event.pointerId)) return;
        resize(start.current.size + outward * (positionOf(event) - start.current.position));
      }}
    />
  );
}
