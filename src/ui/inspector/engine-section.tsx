import type { JSX } from 'preact';
import { setRig } from '../../edits/settings.ts';
import { STATE_CHOICES } from '../../app/display.ts';
import { choice, type Bound, type Field } from '../../app/field.ts';
import { Fields } from '../widgets/fields.tsx';
import { Button, Section } from '../widgets/widgets.tsx';
import type { Workspace } from '../../app/workspace.ts';
import { useWorkspace } from '../workspace-context.ts';

const LIMITS = [
  [undefined, 'No limit'] as const,
  ...[1, 2, 3, 4, 6, 8, 12, 16].map((count) => [count, `${count}`] as const),
];
const BITS = [
  [undefined, 'Full'],
  [16, '16 bits'],
  [8, '8 bits'],
] as const;
const TOTALS = [
  [false, 'Renormalized'],
  [true, 'Raw'],
] as const;

/** The engine pane, the search and Export all use these. */
export function engineFields({ editor, display: { engine } }: Workspace): Field[] {
  const part = <Key extends keyof typeof engine.value>(key: Key): Bound<(typeof engine.value)[Key]> => ({
    value: engine.value[key],
    set: (value) => void (engine.value = { ...engine.value, [key]: value }),
  });
  return [
    choice('State', { value: editor.doc.value.rig.state, set: (state) => setRig({ state }) }, STATE_CHOICES),
    choice('Influences', part('maxInfluences'), LIMITS, { hint: 'The strongest are kept on each vertex' }),
    choice('Precision', part('weightBits'), BITS, { hint: 'How each weight is stored' }),
    choice('Totals', part('raw'), TOTALS, {
      hint: 'Raw weights are not brought back to 1, and what is missing pulls toward the origin',
    }),
  ];
}

export function EngineSection(): JSX.Element {
  const workspace = useWorkspace();
  const { display, editor } = workspace;
  const shown = display.panes.value.includes('engine');
  return (
    <Section title="Engine">
      <Fields of={engineFields(workspace)} />
      <div class="actions">
        <Button
          label="Engine pane"
          hint="Show what Export will give (E)"
          pressed={shown}
          onClick={() => display.toggleEngine(editor.doc.value.rig.state)}
        />
        <Button
          label="Colour by distance"
          pressed={shown && display.view.value === 'distance'}
          onClick={() => {
            const on = shown && display.view.value === 'distance';
            if (!shown) display.toggleEngine(editor.doc.value.rig.state);
            display.reference.value = editor.doc.value.rig.state;
            display.view.value = on ? 'shaded' : 'distance';
          }}
        />
      </div>
    </Section>
  );
}
