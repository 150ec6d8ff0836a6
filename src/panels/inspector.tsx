import type { JSX } from 'preact';
import { BoneSection } from './bone-section.tsx';
import { BrushSection } from './brush-section.tsx';
import { OperationsSection } from './operations-section.tsx';
import { Probe } from './probe.tsx';
import { RigSection } from './rig-section.tsx';
import { Section } from './widgets.tsx';
import { useWorkspace } from './workspace.ts';

/** Only what applies to the mode and the selection. */
export function Inspector(): JSX.Element {
  const { display, editor } = useWorkspace();
  const mode = display.mode.value;
  const { notices } = editor.committed.value.model;
  return (
    <aside class="inspector" aria-label="Inspector">
      {mode === 'paint' && <BrushSection />}
      {mode === 'paint' && <OperationsSection />}
      {(mode === 'inspect' || editor.selection.vertex.value !== null) && <Probe />}
      <BoneSection />
      <RigSection />
      {notices.length > 0 && (
        <Section title="About this file" closed>
          {notices.map((notice) => (
            <p class="note">{notice}</p>
          ))}
        </Section>
      )}
    </aside>
  );
}
