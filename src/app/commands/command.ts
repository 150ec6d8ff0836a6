import type { Workspace } from '../workspace.ts';

/** Something that the command search offers, and that keys may run. */
export interface Command {
  readonly label: string;
  /** Such as "Ctrl+Shift+Z". Ctrl stands for Command too. */
  readonly keys?: readonly string[];
  /** Given where its keys act only at times, as with the focus in one panel. It then comes before others with those keys. */
  readonly claims?: (focus: Element, workspace: Workspace) => boolean;
  /** Other words that find it, such as its name in Maya or Blender. */
  readonly also?: string;
  /** Commands with the same row share one line in the list of keys. */
  readonly row?: string;
  /** It may throw an `InputError`, to say what it needs first. */
  readonly run: (workspace: Workspace) => unknown;
  /** Given where its key acts only while it is held. It is called in place of `run`, as the key goes down and up. */
  readonly hold?: (workspace: Workspace, isDown: boolean) => void;
}

/** A setting's signal. */
type Switch = { value: boolean };

export const toggles =
  (pick: (workspace: Workspace) => Switch): Command['run'] =>
  (workspace) => {
    const setting = pick(workspace);
    setting.value = !setting.value;
  };

export const inRow = (row: string, commands: readonly Command[]): Command[] =>
  commands.map((command) => ({ ...command, row }));
