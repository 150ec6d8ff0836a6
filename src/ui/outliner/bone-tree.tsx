import { addHelperAtSelection, toggleLock } from '../../app/actions.ts';
import { useComputed, useSignal } from '@preact/signals';
import { ChevronDown, ChevronRight, Lock, LockOpen, Plus } from 'lucide';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { isBlended } from '../../model/rig.ts';
import { bonesOf, type Bone } from '../../model/skeleton/bones.ts';
import { boneParents, skeletonOf } from '../../model/skeleton/skeleton.ts';
import { STATE_NAMES } from '../../model/words.ts';
import { useShortName } from '../short-names.ts';
import { Swatch } from '../widgets/swatch.tsx';
import type { ListProps } from './list-props.ts';
import { Button, Icon } from '../widgets/widgets.tsx';
import { useWorkspace } from '../workspace-context.ts';

const INDENT = 9;
const MAX_INDENTS = 8;

interface TreeItem {
  readonly bone: Bone;
  readonly level: number;
  /** Counts forks alone, so that a long chain stays in one column and its names stay readable. */
  readonly indent: number;
  readonly hasChildren: boolean;
}

function itemsOf(bones: readonly Bone[], parents: Int32Array, folded: ReadonlySet<number>): TreeItem[] {
  const children = new Map<number, Bone[]>();
  for (const bone of bones) {
    const siblings = children.get(parents[bone.node]);
    if (siblings) siblings.push(bone);
    else children.set(parents[bone.node], [bone]);
  }
  const items: TreeItem[] = [];
  const stack = (children.get(-1) ?? [])
    .map((bone) => ({ bone, level: 1, indent: 0, starts: false }))
    .reverse();
  for (let next = stack.pop(); next; next = stack.pop()) {
    const own = children.get(next.bone.node) ?? [];
    items.push({
      ...next,
      hasChildren: own.length > 1 || (own.length > 0 && (next.starts || next.level === 1)),
    });
    if (folded.has(next.bone.node)) continue;
    const level = next.level + 1;
    const starts = own.length > 1;
    const indent = next.indent + Number(starts || next.starts);
    stack.push(...own.map((bone) => ({ bone, level, indent, starts })).reverse());
  }
  return items;
}

export function BoneTree({ matches }: ListProps): JSX.Element {
  const workspace = useWorkspace();
  const { selection, committed } = workspace.editor;
  const shortName = useShortName();
  const folded = useSignal<ReadonlySet<number>>(new Set());
  const list = useRef<HTMLDivElement>(null);
  const { all } = useComputed(() => bonesOf(committed.value)).value;
  const locked = useComputed(() => committed.value.rig.lockedMaps).value;
  const parents = boneParents(skeletonOf(committed.peek()));
  const selected = selection.bone.value?.node;
  const chosen = new Set(selection.bones.value.map(({ node }) => node));
  const items = matches
    ? all
        .filter(({ name }) => matches(name))
        .map((bone): TreeItem => ({ bone, level: 1, indent: 0, hasChildren: false }))
    : itemsOf(all, parents, folded.value);

  const fold = (node: number, closed: boolean): void => {
    const others = [...folded.value].filter((other) => other !== node);
    folded.value = new Set(closed ? [...others, node] : others);
  };
  useLayoutEffect(() => {
    folded.value = new Set();
  }, [committed.peek().model]);
  useLayoutEffect(() => {
    for (let node = parents[selected ?? -1] ?? -1; node >= 0; node = parents[node])
      if (folded.value.has(node)) fold(node, false);
    list.current!.querySelector(`#bone-${selected}`)?.scrollIntoView({ block: 'nearest' });
  }, [selected]);
  /** Ctrl adds one bone, and Shift all from the first that was selected. */
  const select = (bone: Bone, { ctrlKey, metaKey, shiftKey }: MouseEvent | KeyboardEvent): void => {
    const [from, to] = [selection.bones.value[0], bone].map((end) =>
      items.findIndex((item) => item.bone.node === end?.node),
    );
    const range = items.slice(Math.min(from, to), Math.max(from, to) + 1).map((item) => item.bone.name);
    if (ctrlKey || metaKey) selection.toggleBone(bone.name);
    else if (shiftKey && from >= 0) selection.selectBones(from < to ? range : range.reverse());
    else selection.selectBone(bone.name);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const at = items.findIndex(({ bone }) => bone.node === selected);
    const to = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: items.length - 1 }[event.key];
    if (to !== undefined && items[to]) select(items[to].bone, event);
    else if (/^Arrow(Left|Right)$/.test(event.key) && items[at]?.hasChildren)
      fold(selected!, event.key === 'ArrowLeft');
    else return;
    event.preventDefault();
  };

  return (
    <>
      <div
        ref={list}
        class="list"
        role="tree"
        aria-multiselectable
        aria-label="Bones"
        tabIndex={0}
        aria-activedescendant={selected === undefined ? undefined : `bone-${selected}`}
        onKeyDown={onKeyDown}
      >
        {items.map(({ bone, level, indent, hasChildren }) => {
          const closed = folded.value.has(bone.node);
          return (
            <div
              key={bone.node}
              id={`bone-${bone.node}`}
              class={bone.active ? 'row' : 'row off'}
              role="treeitem"
              aria-label={bone.name}
              aria-level={level}
              aria-selected={chosen.has(bone.node)}
              aria-expanded={hasChildren ? !closed : undefined}
              style={{ paddingLeft: `${INDENT * Math.min(indent, MAX_INDENTS)}px` }}
              onClick={(event) => select(bone, event)}
            >
              <span class="fold" onClick={() => hasChildren && fold(bone.node, !closed)}>
                {hasChildren && <Icon of={closed ? ChevronRight : ChevronDown} />}
              </span>
              <Swatch node={bone.node} />
              <span class="name" title={bone.name}>
                {shortName(bone.name)}
              </span>
              {bone.state && !isBlended(bone) && <span class="badge">{STATE_NAMES[bone.state].letter}</span>}
              {bone.map !== null && (
                <span
                  class={locked.includes(bone.map) ? 'lock on' : 'lock'}
                  title={`${locked.includes(bone.map) ? 'Unlock' : 'Lock'} its map`}
                  onClick={(event) => {
                    event.stopPropagation();
                    toggleLock(workspace, bone.map!);
                  }}
                >
                  <Icon of={locked.includes(bone.map) ? Lock : LockOpen} />
                </span>
              )}
            </div>
          );
        })}
      </div>
      {matches && items.length === 0 && <p class="note">No bone matches.</p>}
      <footer>
        <Button
          label="Helper bone"
          icon={Plus}
          worded
          hint="Add a bone that takes a share of the skin around it, in the middle of the selected bone"
          onClick={() => addHelperAtSelection(workspace)}
        />
      </footer>
    </>
  );
}
