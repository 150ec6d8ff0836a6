import type { JSX } from 'preact';
import { clipsOf } from '../../model/clips.ts';
import { NAMED_SOURCES } from '../../evaluate/evaluate.ts';
import { testPosesOf } from '../../evaluate/test-clip.ts';
import { useWorkspace } from '../workspace-context.ts';
import { ClipMenu } from './clip-menu.tsx';

/** Where the pose on show comes from. */
export function ClipChooser(): JSX.Element {
  const { editor } = useWorkspace();
  const { playhead } = editor;
  const doc = editor.committed.value;
  const source = playhead.source.value;
  const isHumanoid = testPosesOf(doc).length > 0;
  const choose = ({ currentTarget: select }: { currentTarget: HTMLSelectElement }): void =>
    playhead.choose(NAMED_SOURCES.find((name) => name === select.value) ?? Number(select.value));
  const options = clipsOf(doc).map(({ name }, i) => <option value={String(i)}>{name}</option>);
  return (
    <>
      <select aria-label="Clip" value={source === 'joint' ? 'sweep' : String(source)} onChange={choose}>
        <option value="bind">Bind pose</option>
        <option value="default">Default pose</option>
        <option value="test" disabled={!isHumanoid} title="Poses that a skin finds hard, for a humanoid">
          Test poses
        </option>
        <option value="sweep" title="Each joint in turn. With a bone selected, it repeats that one.">
          Range of motion
        </option>
        {options.slice(0, doc.clips.length)}
        {doc.rig.clips.length > 0 && (
          <optgroup label="Your clips">{options.slice(doc.clips.length)}</optgroup>
        )}
      </select>
      <ClipMenu />
    </>
  );
}
