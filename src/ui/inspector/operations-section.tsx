import { useSignal } from '@preact/signals';
import type { JSX } from 'preact';
import { recognize } from '../../humanoid/recognize.ts';
import type { MirrorFrom } from '../../edits/mirror-rule.ts';
import type { Operation } from '../../jobs/operation.ts';
import type { Document } from '../../model/document.ts';
import { mirrorPlaneOf, sideOf } from '../../model/mesh/mirror-plane.ts';
import type { State } from '../../model/rig.ts';
import { headOf } from '../../model/skeleton/skeleton.ts';
import { countValues, EMPTY_MAP, mapFromDense, valueAt } from '../../model/weight-map.ts';
import { requireMap } from '../../tools/stroke-targets.ts';
import { mirrorFields } from './brush-section.tsx';
import { STATE_CHOICES } from '../../app/display.ts';
import { runOperation } from '../../app/run-operation.ts';
import { bound, choice, number, type Field } from '../../app/field.ts';
import { Fields } from '../widgets/fields.tsx';
import { Button, Section } from '../widgets/widgets.tsx';
import { useWorkspace } from '../workspace-context.ts';

const SIDE_TO_SIDE = ['Its left to its right', 'Its right to its left'];

interface OperationChoice {
  readonly label: string;
  /** Whether it works on one map, on all of them, or on either. */
  readonly maps: 'one' | 'all' | 'either';
  /** Whether auto-normalize has no say in it. */
  readonly setsTotals?: boolean;
  readonly fields?: () => (Field | false)[];
  readonly describe: () => Operation;
}

/** In a humanoid's own left and right, and otherwise by the axis. */
function directions(doc: Document): [MirrorFrom, string][] {
  const plane = mirrorPlaneOf(doc);
  const { nodes, fault } = recognize(doc);
  const leftSide = fault ? 0 : sideOf(plane, headOf(doc.model.skeleton, nodes.leftHand!));
  const axis = plane.axis.toUpperCase();
  let labels = [`+${axis} to −${axis}`, `−${axis} to +${axis}`];
  if (leftSide !== 0) labels = leftSide > 0 ? SIDE_TO_SIDE : SIDE_TO_SIDE.toReversed();
  return [
    ['positive', labels[0]],
    ['negative', labels[1]],
  ];
}

export function OperationsSection(): JSX.Element {
  const workspace = useWorkspace();
  const { editor, brush, messages } = workspace;
  const { selection } = editor;
  const doc = editor.committed.value;
  const chosen = useSignal(0);
  const oneMap = useSignal(true);
  const value = useSignal(1);
  const threshold = useSignal(0.01);
  const count = useSignal(4);
  const state = useSignal<State>('a');
  const from = (): MirrorFrom => brush.mirrorFrom(doc);
  const setFrom = (side: MirrorFrom): undefined => void (brush.mirrorSource.value = side);

  const operations: OperationChoice[] = [
    {
      label: 'Flood',
      maps: 'one',
      fields: () => [number('Flood with', bound(value), { step: 0.05 })],
      describe: () => ({ name: 'flood', map: requireMap(selection), value: value.value }),
    },
    { label: 'Smooth', maps: 'either', describe: () => ({ name: 'smooth' }) },
    {
      label: 'Mirror',
      maps: 'either',
      fields: () => [
        choice('Direction', { value: from(), set: setFrom }, directions(doc)),
        ...mirrorFields(doc),
      ],
      describe: () => ({ name: 'mirror', from: from() }),
    },
    {
      label: 'Prune',
      maps: 'either',
      fields: () => [number('Below', bound(threshold), { min: 0, max: 1, step: 0.005 })],
      describe: () => ({ name: 'prune', threshold: threshold.value }),
    },
    {
      label: 'Limit',
      maps: 'all',
      fields: () => [number('Influences', bound(count), { min: 1, whole: true })],
      describe: () => ({ name: 'limit', count: count.value }),
    },
    { label: 'Normalize', maps: 'all', setsTotals: true, describe: () => ({ name: 'normalize' }) },
    {
      label: 'Bake',
      setsTotals: true,
      maps: 'all',
      fields: () => [choice('From state', bound(state), STATE_CHOICES)],
      describe: () => ({ name: 'bake', state: state.value }),
    },
  ];
  const operation = operations[chosen.value];
  const single = operation.maps === 'one' || (operation.maps === 'either' && oneMap.value);
  const selected = selection.vertices.value;

  const run = (): void => {
    try {
      const scope = {
        map: single ? requireMap(selection) : undefined,
        selection: selection.vertices.value,
        autoNormalize: brush.autoNormalize.value,
      };
      void runOperation(workspace, operation.label, { operation: operation.describe(), scope });
    } catch (error) {
      messages.fail(error);
    }
  };
  const selectWhere = (test: (vertex: number) => boolean): void => {
    selection.vertices.value = mapFromDense(
      Array.from({ length: doc.model.vertexCount }, (_, vertex) => Number(test(vertex))),
    );
  };
  const map = doc.maps.get(selection.map.value ?? '') ?? EMPTY_MAP;
  return (
    <Section title="Whole maps" detail={selected && `${countValues(selected).toLocaleString('en')} selected`}>
      <Fields
        of={[
          choice(
            'Operation',
            bound(chosen),
            operations.map(({ label }, i) => [i, label]),
          ),
          operation.maps === 'either' &&
            choice('Maps', bound(oneMap), [
              [true, 'The selected map'],
              [false, 'All unlocked maps'],
            ]),
          ...(operation.fields?.() ?? []),
        ]}
      />
      {brush.autoNormalize.value && !operation.setsTotals && (
        <p class="note warning">
          Auto-normalize is on, so other maps will give way.
          <Button label="Turn it off" onClick={() => (brush.autoNormalize.value = false)} />
        </p>
      )}
      <div class="actions">
        <Button
          label={`${operation.label} ${selected ? 'the selection' : single ? 'the map' : 'everything'}`}
          onClick={run}
        />
      </div>
      <div class="actions" role="group" aria-label="Vertex selection">
        <Button
          label="Select by map"
          hint="Select the vertices on which the selected map has a value"
          disabled={map.size === 0}
          onClick={() => selectWhere((vertex) => valueAt(map, vertex) !== 0)}
        />
        <Button
          label="Invert"
          disabled={!selected}
          onClick={() => selectWhere((vertex) => valueAt(selected!, vertex) === 0)}
        />
      </div>
    </Section>
  );
}
