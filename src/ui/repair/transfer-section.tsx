import type { JSX } from 'preact';
import { bound, number, toggle } from '../../app/field.ts';
import { meshNamesOf } from '../../app/repair/choices.ts';
import { chooseSourceFile, transferJob } from '../../app/repair/preview-transfer.ts';
import { counted } from '../../model/words.ts';
import { defaultDistance } from '../../solvers/transfer/settings.ts';
import { Fields } from '../widgets/fields.tsx';
import { Button, Section } from '../widgets/widgets.tsx';
import { useWorkspace } from '../workspace-context.ts';
import { Checklist, PreviewButton, ScopeSection } from './controls.tsx';

/** The distance's slider reaches this many times its default. */
const DISTANCE_RANGE = 4;
const DISTANCE_STEPS = 200;

export function TransferSection(): JSX.Element {
  const workspace = useWorkspace();
  return (
    <>
      <PreviewButton job={transferJob(workspace)} />
      <MatchSection />
      <ScopeSection />
      <SourceSection />
    </>
  );
}

function SourceSection(): JSX.Element {
  const workspace = useWorkspace();
  const { transfer } = workspace.repairs;
  const file = transfer.file.value;
  const names = meshNamesOf(file ?? workspace.editor.committed.value);
  const ticked = names.filter((name) => transfer.sourceMeshes.value.includes(name)).length;
  const meshes = ticked > 0 ? counted(ticked, 'mesh', 'meshes') : undefined;
  return (
    <Section
      title="Take from"
      detail={[meshes, file?.model.name].filter(Boolean).join(' of ') || 'all the rest'}
    >
      <div class="actions">
        <Button label="This character" pressed={!file} onClick={() => transfer.takeFrom(undefined)} />
        <Button
          label={transfer.isReading.value ? 'Reading…' : 'Another file…'}
          hint="A character in the same place and bind pose, whose bones have the same names"
          pressed={file !== undefined}
          disabled={transfer.isReading.value}
          onClick={() => chooseSourceFile(workspace)}
        />
      </div>
      <Checklist label="Meshes to take weights from" names={names} chosen={transfer.sourceMeshes} />
    </Section>
  );
}

function MatchSection(): JSX.Element {
  const { editor, repairs } = useWorkspace();
  const { file, distance, angle, showsUnmatched } = repairs.transfer;
  const usual = defaultDistance(file.value ?? editor.committed.value);
  const max = Number((DISTANCE_RANGE * usual).toPrecision(2));
  const setDistance = (metres: number): undefined => void (distance.value = metres);
  return (
    <Fields
      of={[
        number(
          'Distance',
          { value: distance.value ?? Number(usual.toPrecision(2)), set: setDistance },
          {
            min: 0,
            max,
            step: max / DISTANCE_STEPS,
            hint: 'How far a vertex may be from its match, in metres',
          },
        ),
        number('Angle', bound(angle), {
          min: 0,
          max: 90,
          step: 1,
          hint: 'How many degrees the two surfaces may be turned from each other at a match',
        }),
        toggle('Dots', bound(showsUnmatched), { hint: 'Mark the vertices that have no match' }),
      ]}
    />
  );
}
