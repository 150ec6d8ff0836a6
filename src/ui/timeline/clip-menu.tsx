import { useSignal } from '@preact/signals';
import { Ellipsis } from 'lucide';
import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import {
  OWN_CLIP_COMMANDS,
  SELECTED_POSE_COMMANDS,
  WHOLE_POSE_COMMANDS,
  type MenuCommand,
} from '../../app/commands/clips.ts';
import { runCommand } from '../../app/commands/commands.ts';
import { Icon } from '../widgets/widgets.tsx';
import { useWorkspace } from '../workspace-context.ts';
import './clip-menu.css';

const GROUPS = {
  Clip: OWN_CLIP_COMMANDS,
  'Whole pose': WHOLE_POSE_COMMANDS,
  'Selected bones': SELECTED_POSE_COMMANDS,
};

/** What can be done to the clip and the pose on show. Its items exist only while it is open. */
export function ClipMenu(): JSX.Element {
  const workspace = useWorkspace();
  const opener = useRef<HTMLButtonElement>(null);
  const menu = useRef<HTMLDivElement>(null);
  const place = useSignal<{ left: string; bottom: string } | undefined>(undefined);
  const onBeforeToggle = ({ newState }: ToggleEvent): void => {
    const { left, top } = opener.current!.getBoundingClientRect();
    place.value =
      newState === 'open' ? { left: `${left}px`, bottom: `${innerHeight - top + 6}px` } : undefined;
  };
  const run = (event: MouseEvent, command: MenuCommand): void => {
    menu.current!.hidePopover();
    // After a click of the pointer, Space should play.
    if (event.detail > 0) opener.current!.blur();
    runCommand(workspace, command);
  };
  return (
    <>
      <button
        ref={opener}
        type="button"
        class="button square"
        popovertarget="clip-menu"
        aria-label="Clip and pose"
        title="Make, trim or delete a clip. Copy, paste or mirror a pose."
      >
        <Icon of={Ellipsis} />
      </button>
      <div
        ref={menu}
        id="clip-menu"
        class="menu clip-menu"
        popover="auto"
        style={place.value}
        onBeforeToggle={onBeforeToggle}
      >
        {place.value &&
          Object.entries(GROUPS).map(([title, commands]) => (
            <>
              <h2>{title}</h2>
              {commands.map((command) => (
                <button
                  type="button"
                  class="button"
                  disabled={command.applies?.(workspace) === false}
                  onClick={(event) => run(event, command)}
                >
                  {command.label}
                  {command.keys && <kbd aria-hidden="true">{command.keys[0]}</kbd>}
                </button>
              ))}
            </>
          ))}
      </div>
    </>
  );
}
