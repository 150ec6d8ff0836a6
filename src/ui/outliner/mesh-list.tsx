import { useComputed, useSignal } from '@preact/signals';
import {
  ChevronDown,
  ChevronRight,
  Eye,
  EyeOff,
  Focus,
  Ghost,
  Lock,
  LockOpen,
  ScanEye,
  Shirt,
  SquareDashedMousePointer,
  Trash2,
  type IconNode,
} from 'lucide';
import type { JSX } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { MESH_SWITCHES, togglePiece, type MeshSwitch } from '../../app/mesh-actions.ts';
import { showAll } from '../../edits/meshes.ts';
import { garmentsOf } from '../../model/mesh/garments.ts';
import { describePiece, trianglesIn, verticesOf, type Piece } from '../../model/mesh/pieces.ts';
import { adoptedTopology } from '../../model/mesh/topology.ts';
import { hidesAnything } from '../../model/mesh/visibility.ts';
import { mapOfOnes } from '../../model/weight-map.ts';
import { counted } from '../../model/words.ts';
import { Button, Icon } from '../widgets/widgets.tsx';
import { useWorkspace } from '../workspace-context.ts';
import type { ListProps } from './list-props.ts';
import { meshItems, ROWS_AT_ONCE, type MeshItem } from './mesh-items.ts';
import './mesh-list.css';

const INDENT = 10;
/** Each switch with its icon when off and when on. The eye is last, since it is always there. */
const COLUMNS: readonly [MeshSwitch, IconNode, IconNode][] = [
  [MESH_SWITCHES.isolate, ScanEye, ScanEye],
  [MESH_SWITCHES.xray, Ghost, Ghost],
  [MESH_SWITCHES.lock, LockOpen, Lock],
  [MESH_SWITCHES.hide, Eye, EyeOff],
];
const PRESSED = { none: false, some: 'mixed', all: true } as const;

/** A row that has the focus shows all its switches, which only the keyboard needs. */
function dropFocus({ detail }: MouseEvent): void {
  if (detail > 0 && document.activeElement instanceof HTMLElement) document.activeElement.blur();
}

export function MeshList({ matches }: ListProps): JSX.Element {
  const { editor, checks, viewport, meshPointer, files, garments, edit } = useWorkspace();
  const doc = editor.committed.value;
  const { model } = doc;
  const flipped = useSignal<ReadonlySet<string>>(new Set());
  const limits = useSignal<ReadonlyMap<string, number>>(new Map());
  useLayoutEffect(() => {
    flipped.value = new Set();
    limits.value = new Map();
  }, [model.identity]);
  // The first check of a model brings its seams from a worker.
  const isChecked = useComputed(() => checks.findings.value !== undefined).value;
  const hasShells = isChecked || adoptedTopology(model).length > 1;
  const items = meshItems(model, { flipped: flipped.value, limits: limits.value, matches, hasShells });
  const chosen = meshPointer.chosen.value;
  const unmark = (): void => meshPointer.mark(undefined);
  // A row that goes from under the pointer is not told that the pointer has left.
  useLayoutEffect(() => unmark, [items.length]);
  const added = garmentsOf(model);

  const flip = ({ id }: MeshItem): void => {
    const next = new Set(flipped.value);
    if (!next.delete(id)) next.add(id);
    flipped.value = next;
  };
  const activate = (item: MeshItem): void => {
    const { piece, moreOf } = item;
    if (piece) {
      meshPointer.chosen.value = piece;
      editor.selection.pickPiece(() => verticesOf(model, piece));
    } else if (moreOf !== undefined) {
      limits.value = new Map(limits.value).set(moreOf, 2 * (limits.value.get(moreOf) ?? ROWS_AT_ONCE));
    } else {
      flip(item);
    }
  };
  const frame = (piece: Piece): void => viewport.framer.frame(verticesOf(model, piece));
  return (
    <>
      <ul class="list meshes" aria-label="Meshes" onClick={dropFocus}>
        {items.map((item) => {
          const { id, level, label, piece, isOpen } = item;
          const isHidden = piece && MESH_SWITCHES.hide.extent(doc, piece) === 'all';
          return (
            <li
              key={id}
              class={piece && !isHidden ? 'row' : 'row quiet'}
              aria-current={piece !== undefined && piece === chosen}
              style={{ paddingLeft: `${INDENT * (level - 1)}px` }}
            >
              {isOpen === undefined ? (
                <span class="fold" />
              ) : (
                <button
                  type="button"
                  class="fold"
                  aria-label={`Unfold ${label}`}
                  aria-expanded={isOpen}
                  onClick={() => flip(item)}
                >
                  <Icon of={isOpen ? ChevronDown : ChevronRight} />
                </button>
              )}
              <button
                type="button"
                class="name"
                title={piece && `${describePiece(piece.address)}: ${counted(trianglesIn(piece), 'triangle')}`}
                onClick={() => activate(item)}
                onDblClick={() => piece && frame(piece)}
                onPointerEnter={() => meshPointer.mark(piece)}
                onPointerLeave={unmark}
              >
                {label}
              </button>
              {piece?.address.shell !== undefined && <small>{trianglesIn(piece).toLocaleString('en')}</small>}
              {piece && !piece.parent && added.has(piece.address.mesh) && (
                <small title={`Added from ${added.get(piece.address.mesh)}`}>added</small>
              )}
              {piece && <Switches piece={piece} />}
            </li>
          );
        })}
      </ul>
      {items.length === 0 && (
        <p class="note">{matches ? 'No mesh, material or shell matches.' : 'There are no meshes.'}</p>
      )}
      <footer>
        <Button
          label="Show all"
          icon={Eye}
          worded
          hint="Show all (Alt+H)"
          disabled={!hidesAnything(doc)}
          onClick={() => edit('Show all', showAll)}
        />
        <Button
          label="Select its vertices"
          icon={SquareDashedMousePointer}
          disabled={!chosen || MESH_SWITCHES.hide.extent(doc, chosen) === 'all'}
          onClick={() => (editor.selection.vertices.value = mapOfOnes(verticesOf(model, chosen!)))}
        />
        <Button label="Frame it" icon={Focus} disabled={!chosen} onClick={() => frame(chosen!)} />
        {chosen && !chosen.parent && added.has(chosen.address.mesh) ? (
          <Button
            label="Remove this garment"
            icon={Trash2}
            onClick={() => void garments.remove(chosen.address.mesh)}
          />
        ) : null}
        <Button label="Add a garment…" icon={Shirt} onClick={() => files.choose('garment')} />
      </footer>
    </>
  );
}

function Switches({ piece }: { piece: Piece }): JSX.Element {
  const workspace = useWorkspace();
  const doc = workspace.editor.committed.value;
  return (
    <>
      {COLUMNS.map(([toggled, offIcon, onIcon]) => {
        const extent = toggled.extent(doc, piece);
        return (
          <button
            type="button"
            class="switch"
            aria-label={`${toggled.label} ${describePiece(piece.address)}`}
            aria-pressed={PRESSED[extent]}
            title={`${extent === 'all' ? toggled.offLabel : toggled.label} (${toggled.key})`}
            onClick={() => togglePiece(workspace, toggled, piece)}
          >
            <Icon of={extent === 'all' ? onIcon : offIcon} />
          </button>
        );
      })}
    </>
  );
}
