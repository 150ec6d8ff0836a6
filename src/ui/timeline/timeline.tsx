import { useComputed } from '@preact/signals';
import type { JSX } from 'preact';
import { TIMELINE } from '../../app/layout.ts';
import { testPosesOf } from '../../evaluate/test-clip.ts';
import { Splitter } from '../widgets/splitter.tsx';
import { useWorkspace } from '../workspace-context.ts';
import { ClipChooser } from './clip-chooser.tsx';
import { KeyArea } from './key-area.tsx';
import { KeyControls } from './key-controls.tsx';
import { PlaybackSettings } from './playback-settings.tsx';
import { PoseRow } from './pose-row.tsx';
import { Status } from './status.tsx';
import { Transport } from './transport.tsx';
import './timeline.css';

export function Timeline(): JSX.Element {
  const { editor, display, sheet } = useWorkspace();
  const { timelineHeight } = display.layout;
  const showsRows = sheet.showsRows.value;
  const showsPoses = useComputed(
    () => editor.playhead.source.value === 'test' && testPosesOf(editor.committed.value).length > 0,
  ).value;
  return (
    <footer class="timeline" style={showsRows ? `height: ${timelineHeight.value}px` : undefined}>
      {showsRows && <Splitter label="Timeline's height" edge="top" size={timelineHeight} {...TIMELINE} />}
      {showsPoses && <PoseRow />}
      <div class="timeline-bar">
        <div class="timeline-clip">
          <ClipChooser />
        </div>
        <div class="timeline-controls">
          <PlaybackSettings />
          {display.mode.value === 'pose' && <KeyControls />}
        </div>
        <Status />
      </div>
      <div class="timeline-tracks">
        <Transport />
        <KeyArea />
      </div>
    </footer>
  );
}
