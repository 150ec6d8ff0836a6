import { computed, signal, type ReadonlySignal } from '@preact/signals';
import type { Editor } from '../../editor/editor.ts';
import { watch } from '../../editor/watch.ts';
import type { Document } from '../../model/document.ts';
import { meshEntriesOf } from '../../model/mesh/pieces.ts';
import type { SolverScope } from '../../solvers/region.ts';
import type { PaintSettings } from '../../tools/paint-settings.ts';
import { FitChoices } from './fit-choices.ts';
import { JointChoices } from './joint-choices.ts';
import { TransferChoices } from './transfer-choices.ts';

export const REPAIRS = ['transfer', 'bind', 'fit', 'joints'] as const;
export type Repair = (typeof REPAIRS)[number];

/** What the artist has set in the Repair tab, for all solvers alike. None of it is part of the document. */
export class RepairChoices {
  readonly repair = signal<Repair>('transfer');
  /** The meshes to work on. With none, a solver works on the selection, or else on all that is skinned. */
  readonly meshes = signal<readonly string[]>([]);
  readonly transfer = new TransferChoices();
  /** The bones to bind to. With none, Bind chooses them. */
  readonly bindBones = signal<readonly string[]>([]);
  readonly fit = new FitChoices();
  readonly joints = new JointChoices();
  /** The influence limit and the mirror setting are the brush's. */
  readonly scope: ReadonlySignal<SolverScope>;

  constructor(editor: Editor, brush: PaintSettings) {
    const model = computed(() => editor.committed.value.model);
    const identity = computed(() => model.value.identity);
    watch(
      () => identity.value,
      () => {
        this.meshes.value = [];
        this.bindBones.value = [];
        this.transfer.reset();
        this.fit.reset();
      },
    );
    this.scope = computed(() => {
      const meshes = this.meshes.value.filter((name) => meshEntriesOf(model.value).has(name));
      return {
        selection: editor.selection.strengths.value,
        meshes: meshes.length > 0 ? meshes : undefined,
        maxInfluences: brush.operations.influences.value,
        mirror: brush.mirror.value,
      };
    });
  }
}

export const meshNamesOf = ({ model }: Document): string[] => [...meshEntriesOf(model).keys()];
