// Small scenes that each show one idea.
import { Lightbulb, X } from 'lucide';
import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import ropeUrl from '../../assets/Rope.glb?url';
import treadUrl from '../../assets/Tread.glb?url';
import type { Body } from '../constraints/body/settings.ts';
import type { Change, FieldSpec } from '../constraints/kind.ts';
import { changeConstraint, constraintNamed } from '../edits/constraints.ts';
import type { Edit } from '../edits/edit.ts';
import { addBody } from '../edits/humanoid.ts';
import { setRig } from '../edits/settings.ts';
import type { Document } from '../model/document.ts';
import { fieldFor } from './constraint-section.tsx';
import type { Field } from './field.ts';
import { Fields } from './fields.tsx';
import { BUILT_IN } from './files.ts';
import { Button, Icon } from './widgets.tsx';
import { useWorkspace, type Workspace } from './workspace.ts';

export interface Example {
  readonly title: string;
  readonly caption: string;
  readonly file: { readonly url: string; readonly name: string };
  readonly setUp?: Edit;
  /** The constraint that it is about. */
  readonly constraint: string;
  /** The handle to select. */
  readonly handle?: string;
  readonly controls?: (workspace: Workspace) => Field[];
}

const DOORKNOB = 'Doorknob';
const AT_REST = { source: 'default', time: 0 } as const;

function reachForKnob(doc: Document): Document {
  const set = { 'effectors.leftWrist.position': [0.72, 0.78, 0.3], 'effectors.leftWrist.reachT': 1 };
  const bare = setRig({ constraints: [], keys: [] })(doc);
  return changeConstraint(DOORKNOB, { set }, AT_REST)(addBody(DOORKNOB)(bare));
}

function doorknobControls(workspace: Workspace): Field[] {
  const body = constraintNamed(workspace.editor.doc.value, DOORKNOB) as Body;
  const pin = (on: boolean): Change => ({
    set: { 'effectors.hips.reachT': Number(on), 'effectors.hips.pull': Number(on) },
  });
  const specs: FieldSpec[] = [
    {
      type: 'number',
      label: "Wrist's Pull",
      value: body.effectors.leftWrist.pull,
      change: (pull) => ({ set: { 'effectors.leftWrist.pull': pull } }),
      min: 0,
      max: 1,
    },
    { type: 'toggle', label: 'Pin the hips', value: body.effectors.hips.pull === 1, change: pin },
  ];
  return specs.map((spec) => fieldFor(workspace, body, spec));
}

const EXAMPLES: readonly Example[] = [
  {
    title: 'A tread on a closed path',
    caption:
      'Chain mode keeps rigid links end to end. Drag a square knot, and the tread takes the new shape.',
    file: { url: treadUrl, name: 'Tread.glb' },
    constraint: 'Tread',
  },
  {
    title: 'A rope that grows',
    caption:
      'Chain scale stretches each bone to the next place on the path, and the spacing has keys. Drag a knot.',
    file: { url: ropeUrl, name: 'Rope.glb' },
    constraint: 'Rope',
  },
  {
    title: 'The doorknob',
    caption:
      'The knob is out of reach. Pull draws the body after the wrist. With the hips pinned, only the upper body leans.',
    file: BUILT_IN,
    setUp: reachForKnob,
    constraint: DOORKNOB,
    handle: 'leftWrist',
    controls: doorknobControls,
  },
];

export function ExamplesMenu(): JSX.Element {
  const { files, editor, display, example } = useWorkspace();
  const menu = useRef<HTMLDivElement>(null);
  const open = async (chosen: Example): Promise<void> => {
    menu.current!.hidePopover();
    if (!(await files.openBundled(chosen.file, chosen.setUp))) return;
    display.enter('pose');
    display.panes.value = ['b'];
    display.view.value = 'shaded';
    display.skeleton.value = false;
    if (chosen.setUp) editor.playhead.choose('default');
    editor.selection.selectConstraint(chosen.constraint, chosen.handle);
    example.value = { ...chosen, model: editor.doc.value.model };
  };
  return (
    <>
      <button type="button" class="button" popovertarget="examples-menu">
        <Icon of={Lightbulb} /> Examples
      </button>
      <div ref={menu} id="examples-menu" class="menu" popover="auto">
        {EXAMPLES.map((one) => (
          <Button label={one.title} onClick={() => void open(one)} />
        ))}
      </div>
    </>
  );
}

export function ExampleCard(): JSX.Element | null {
  const workspace = useWorkspace();
  const { example, editor } = workspace;
  const { model, rig } = editor.doc.value;
  const shown = example.value;
  if (shown?.model !== model || !rig.constraints.some(({ name }) => name === shown.constraint)) return null;
  return (
    <aside class="example" aria-label={shown.title}>
      <header>
        <h2>{shown.title}</h2>
        <Button label="Close the example's card" icon={X} onClick={() => (example.value = undefined)} />
      </header>
      <p class="note">{shown.caption}</p>
      {shown.controls && <Fields of={shown.controls(workspace)} />}
    </aside>
  );
}
