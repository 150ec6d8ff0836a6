import type { JSX } from 'preact';
import { cssColor, ZERO_COLOR } from '../../gpu/colors.ts';
import type { Range, Stop } from '../../gpu/ramp.ts';

/** As the shader draws values outside 0 to 1. */
const STRIPES = 'repeating-linear-gradient(135deg, #00000047 0 2px, transparent 2px 7px)';

const written = (value: number): string =>
  (Math.abs(value) < 1e5 ? String(value) : value.toExponential(0)).replace('-', '−');

interface RampProps {
  readonly stops: readonly Stop[];
  readonly range: Range;
  /** Evenly spaced from 0 to 1. */
  readonly labels?: readonly string[];
  /** What the grey stands for. */
  readonly neutral: string;
}

/** Most of its width goes to 0 to 1. It has a further stretch at either end where the range has widened. */
export function Ramp({ stops, range, labels = ['0', '0.5', '1'], neutral }: RampProps): JSX.Element {
  const stretch = (from: number, to: number, texts: readonly string[]): JSX.Element => {
    const isOutside = from < 0 || to > 1;
    const colors = stops.map(
      ([value, color]) => `${cssColor(color)} ${(100 * (value - from)) / (to - from)}%`,
    );
    const gradient = `linear-gradient(to right, ${colors.join()})`;
    return (
      <div class={isOutside ? 'outside' : undefined}>
        <i style={{ background: isOutside ? `${STRIPES}, ${gradient}` : gradient }} />
        <div class="labels">
          {texts.map((text) => (
            <span>{text}</span>
          ))}
        </div>
      </div>
    );
  };
  return (
    <>
      <div class="ramp">
        {range.low < 0 && stretch(range.low, 0, [written(range.low), ''])}
        {stretch(0, 1, labels)}
        {range.high > 1 && stretch(1, range.high, ['', written(range.high)])}
      </div>
      <div class="ramp neutral">
        <i style={{ background: cssColor(ZERO_COLOR) }} />
        {neutral}
      </div>
    </>
  );
}
