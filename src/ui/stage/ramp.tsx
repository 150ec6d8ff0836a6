import type { JSX } from 'preact';
import { cssColor, ZERO_COLOR } from '../../gpu/colors.ts';
import type { Scale } from '../../viewport/legend.ts';

export function Ramp({ of: { stretches, neutral } }: { of: Scale }): JSX.Element {
  return (
    <>
      <div class="ramp">
        {stretches.map(({ background, labels, isOutside }) => (
          <div class={isOutside ? 'outside' : undefined}>
            <i style={{ background }} />
            <div class="labels">
              {labels.map((label) => (
                <span>{label}</span>
              ))}
            </div>
          </div>
        ))}
      </div>
      <div class="ramp neutral">
        <i style={{ background: cssColor(ZERO_COLOR) }} />
        {neutral}
      </div>
    </>
  );
}
