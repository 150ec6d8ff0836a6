import { batch, signal } from '@preact/signals';
import type { Document } from '../../model/document.ts';
import { DEFAULT_ANGLE } from '../../solvers/transfer/settings.ts';
import type { Description } from './preview.ts';

/** What counts as a match, and whether the vertices without one are marked. */
export class MatchChoices {
  /** In metres. Until the artist sets it, it follows the size of the source. */
  readonly distance = signal<number | undefined>(undefined);
  readonly angle = signal(DEFAULT_ANGLE);
  readonly showsUnmatched = signal(true);

  /** The dots for a preview's description. */
  marked(unmatched: Uint32Array): Description['marked'] {
    const meaning = 'Dots mark the vertices with no match.';
    return this.showsUnmatched.value ? { vertices: unmatched, meaning } : undefined;
  }
}

/** What the artist has set in the Transfer section. */
export class TransferChoices extends MatchChoices {
  /** The other file to take weights from. Without one, they come from the open character. */
  readonly file = signal<Document | undefined>(undefined);
  /** With none, all meshes are a source. */
  readonly sourceMeshes = signal<readonly string[]>([]);
  readonly isReading = signal(false);

  takeFrom(file: Document | undefined): void {
    batch(() => {
      this.file.value = file;
      this.sourceMeshes.value = [];
    });
  }

  reset(): void {
    this.takeFrom(undefined);
    this.distance.value = undefined;
  }
}
