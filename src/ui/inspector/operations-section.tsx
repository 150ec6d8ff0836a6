import { useSignal } from '@preact/signals';
import type { JSX } from 'preact';
import { recognize } from '../../humanoid/recognize.ts';
import { bake } from '../../edits/bake.ts';
import { paintedVertices } from '../../merge/carry-over.ts';
import type { Edit } from '../../edits/edit.ts';
import { flood, limit, mirror, mirrorTargets, normalize, prune, smooth } from '../../edits/operations.ts';
import type { MirrorFrom, Scope } from '../../edits/operations.ts';
import type { Document } from '../../model/document.ts';
import { mirrorPlaneOf, sideOf } from '../../model/mesh/mirror-plane.ts';
import type { State } from '../../model/rig.ts';
import { headOf } from '../../model/skeleton/skeleton.ts';
import { countValues, EMPTY_MAP, mapFromDense, valueAt } from '../../model/weight-map.ts';
import { counted } from '../../model/words.ts';
import { requireMap } from '../../tools/stroke-targets.ts';
import { mirrorFields } from './brush-section.tsx';
import { STATE_CHOICES } from '../../app/display.ts';
import { bound, choice, number, type Field } from '../../app/field.ts';
import { Fields } from '../widgets/fields.tsx';
import { Button, Section } from '../widgets/widgets.tsx';
import { useWorkspace } from '../workspace-context.ts';

const SIDE_TO_SIDE = ['Its left to its right', 'Its right to its left'];

interface Operation {
  readonly label: string;
  /** Whether it works on one map, on all of them, or on either. */
  readonly maps: 'one' | 'all' | 'either';
  /** Whether auto-normalize has no say in it. */
  readonly setsTotals?: boolean;
  readonly fields?: () => (Field | false)[];
  readonly edit: (scope: Scope) => Edit;
}

/** In a humanoid's own left and right, and otherwise by the axis. */
function directions(doc: Document): [MirrorFrom, string][] {
  const [plane, { nodes, fault }] = [mirrorPlaneOf(doc), recognize(doc)];
  const left = fault ? 0 : sideOf(plane, headOf(doc.model.skeleton, nodes.leftHand!));
  const [plus, minus] = ['+', '−'].map((sign) => sign + plane.axis.toUpperCase());
  const [there, back] =
    left === 0
      ? [`${plus} to ${minus}`, `${minus} to ${plus}`]
      : left > 0
        ? SIDE_TO_SIDE
        : SIDE_TO_SIDE.toReversed();
  return [
    ['positive', there],
    ['negative', back],
  ];
}

export function OperationsSection(): JSX.Element {
  const { editor, brush, edit, messages } = useWorkspace();
  const { selection } = editor;
  const doc = editor.committed.value;
  const chosen = useSignal(0);
  const oneMap = useSignal(true);
  const [value, threshold, count] = [useSignal(1), useSignal(0.01), useSignal(4)];
  const state = useSignal<State>('a');
  const from = (): MirrorFrom => brush.mirrorFrom(doc);
  const setFrom = (side: MirrorFrom): undefined => void (brush.mirrorSource.value = side);

  const operations: Operation[] = [
    {
      label: 'Flood',
      maps: 'one',
      fields: () => [number('Flood with', bound(value), { step: 0.05 })],
      edit: (scope) => flood(scope.map!, value.value, scope),
    },
    { label: 'Smooth', maps: 'either', edit: smooth },
    {
      label: 'Mirror',
      maps: 'either',
      fields: () => [
        choice('Direction', { value: from(), set: setFrom }, directions(doc)),
        ...mirrorFields(doc),
      ],
      edit: (scope) => mirror(from(), scope),
    },
    {
      label: 'Prune',
      maps: 'either',
      fields: () => [number('Below', bound(threshold), { min: 0, max: 1, step: 0.005 })],
      edit: (scope) => prune(threshold.value, scope),
    },
    {
      label: 'Limit',
      maps: 'all',
      fields: () => [number('Influences', bound(count), { min: 1, whole: true })],
      edit: (scope) => limit(count.value, scope),
    },
    { label: 'Normalize', maps: 'all', setsTotals: true, edit: normalize },
    {
      label: 'Bake',
      setsTotals: true,
      maps: 'all',
      fields: () => [choice('From state', bound(state), STATE_CHOICES)],
      edit: (scope) => bake(state.value, scope),
    },
  ];
  const operation = operations[chosen.value];
  const single = operation.maps === 'one' || (operation.maps === 'either' && oneMap.value);
  const selected = countValues(selection.vertices.value);

  const run = (): void => {
    const before = editor.doc.value;
    const scope = { selection: selection.vertices.value, autoNormalize: brush.autoNormalize.value };
    if (
      !edit(operation.label, (current) =>
        operation.edit({ ...scope, map: single ? requireMap(selection) : undefined })(current),
      )
    )
      return;
    const changed = paintedVertices(editor.doc.value, before.maps).length;
    const unmatched = operation.label === 'Mirror' ? mirrorTargets(before, from(), scope).unmatched : 0;
    const vertices = (count: number): string => counted(count, 'vertex', 'vertices');
    const sentences = [
      editor.doc.value === before && `${operation.label} had nothing to change.`,
      changed > 0 && `${operation.label} changed ${vertices(changed)}.`,
      unmatched > 0 && `Left alone for want of a mirror image: ${vertices(unmatched)}.`,
    ].filter(Boolean);
    if (sentences.length > 0) messages.tell(sentences.join(' '));
  };
  const selectWhere = (test: (vertex: number) => boolean): void => {
    selection.vertices.value = mapFromDense(
      Array.from({ length: doc.model.vertexCount }, (_, vertex) => Number(test(vertex))),
    );
  };
  const map = doc.maps.get(selection.map.value ?? '') ?? EMPTY_MAP;
  return (
    <Section
      title="Whole maps"
      detail={selected > 0 ? `${selected.toLocaleString('en')} selected` : undefined}
    >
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
          label={`${operation.label} ${selected > 0 ? 'the selection' : single ? 'the map' : 'everything'}`}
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
          disabled={selected === 0}
          onClick={() => selectWhere((vertex) => valueAt(selection.vertices.value, vertex) === 0)}
        />
      </div>
    </Section>
  );
}
