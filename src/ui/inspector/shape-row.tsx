import { useComputed, type ReadonlySignal } from '@preact/signals';
import { X } from 'lucide';
import type { JSX } from 'preact';
import type { BlendShape } from '../../model/mesh/blend-shapes.ts';
import { NumberInput } from '../widgets/inputs.tsx';
import { Button } from '../widgets/widgets.tsx';
import { useWorkspace } from '../workspace-context.ts';

interface RowProps {
  readonly shape: BlendShape;
  /** The morph weights on show. */
  readonly weights: ReadonlySignal<Float64Array>;
}

/** Until it is set, a target's slider follows the file and the clip. */
export function ShapeRow({ shape, weights }: RowProps): JSX.Element {
  const { shapes } = useWorkspace().editor.playhead;
  const { id, name, shortName, targets, isExpression } = shape;
  const chosen = useComputed(() => shapes.values.value?.get(id));
  const value = useComputed(() => chosen.value ?? (isExpression ? 0 : weights.value[targets[0].index])).value;
  const isSet = chosen.value !== undefined;
  return (
    <div class={isSet ? 'shape set' : 'shape'}>
      <span title={name}>{shortName}</span>
      <input
        type="range"
        role="slider"
        aria-label={name}
        min={0}
        max={1}
        step={0.01}
        value={value}
        onInput={({ currentTarget }) => shapes.set(id, currentTarget.valueAsNumber)}
      />
      <NumberInput
        label={`Value of ${name}`}
        shown={String(Number(value.toFixed(2)))}
        onType={(typed) => shapes.set(id, typed)}
      />
      {isSet && <Button label={`Reset ${name}`} icon={X} onClick={() => shapes.reset(id)} />}
    </div>
  );
}
