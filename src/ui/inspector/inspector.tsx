import type { JSX } from 'preact';
import { BoneSection } from './bone-section.tsx';
import { BrushSection } from './brush-section.tsx';
import { ConstraintSection } from './constraint-section.tsx';
import { EngineSection } from './engine-section.tsx';
import { ExampleCard } from '../shell/examples-menu.tsx';
import { FindingsSection } from './findings-section.tsx';
import { HumanoidSection, MappingSection } from './humanoid-section.tsx';
import { LimbSection } from './limb-section.tsx';
import { OperationsSection } from './operations-section.tsx';
import { Probe } from './probe.tsx';
import { RigSection } from './rig-section.tsx';
import { SearchSection } from './search-section.tsx';
import { SelectionSection } from './selection-section.tsx';
import { ShapesSection } from './shapes-section.tsx';
import { AddSection, TransformSection } from './transform-section.tsx';
import { VertexSection } from './vertex-section.tsx';
import { RIGHT_PANEL } from '../../app/layout.ts';
import { Splitter } from '../widgets/splitter.tsx';
import { Button, Group, Section } from '../widgets/widgets.tsx';
import { useWorkspace } from '../workspace-context.ts';
import './inspector.css';

/** Only what applies to the mode and the selection. */
export function Inspector(): JSX.Element {
  const { display, editor } = useWorkspace();
  const mode = display.mode.value;
  const { rightWidth } = display.layout;
  const checking = display.tab.value === 'checks';
  const DetailSections = mode === 'pose' ? PoseSections : WeightSections;
  const { notices } = editor.committed.value.model;
  return (
    <aside
      class={mode === 'pose' && !checking ? 'inspector posing' : 'inspector'}
      aria-label="Inspector"
      style={{ width: `${rightWidth.value}px` }}
    >
      <ExampleCard />
      <Group label="Inspector tabs">
        <Button label="Details" pressed={!checking} onClick={() => display.showChecks(false)} />
        <Button
          label="Checks"
          hint="Findings, the engine and the worst poses (Q)"
          pressed={checking}
          onClick={() => display.showChecks(true)}
        />
      </Group>
      {/* Each set of sections starts at its top. */}
      <div class="sections" key={checking || mode}>
        {checking ? <CheckSections /> : <DetailSections />}
        {!checking && <ShapesSection />}
        {notices.length > 0 && (
          <Section title="About this file" closed>
            {notices.map((notice) => (
              <p class="note">{notice}</p>
            ))}
          </Section>
        )}
      </div>
      <Splitter label="Width of the right panel" edge="left" size={rightWidth} {...RIGHT_PANEL} />
    </aside>
  );
}

const CheckSections = (): JSX.Element => (
  <>
    <FindingsSection />
    <EngineSection />
    <SearchSection />
  </>
);

function PoseSections(): JSX.Element {
  const { selection, playhead } = useWorkspace().editor;
  const owner = selection.owner.value;
  const bone = selection.bone.value;
  const source = playhead.source.value;
  if (owner?.owner === 'constraint') {
    return (
      <>
        <ConstraintSection name={owner.name} />
        {selection.constraint.value?.kind === 'body' && <MappingSection />}
      </>
    );
  }
  return (
    <>
      {owner && <TransformSection name={owner.name} />}
      {(bone || !owner) && <AddSection />}
      {(bone || !owner) && <HumanoidSection />}
      {!owner && <MappingSection />}
      {bone && typeof source === 'number' && (
        <LimbSection key={`${source} ${bone.name}`} end={bone} clip={source} />
      )}
      {source === 'bind' && <BoneSection />}
    </>
  );
}

function WeightSections(): JSX.Element {
  const { display, editor } = useWorkspace();
  const painting = display.mode.value === 'paint';
  const editing = painting || display.mode.value === 'select';
  return (
    <>
      {painting && <BrushSection />}
      {editing && <SelectionSection />}
      {editing && <VertexSection />}
      {editing && <OperationsSection />}
      {(!editing || editor.selection.vertex.value !== null) && <Probe />}
      {!editing && <VertexSection />}
      <BoneSection />
      <RigSection />
    </>
  );
}
