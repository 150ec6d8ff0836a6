import { signal } from '@preact/signals-core';
import { InputError } from '../model/input-error.ts';
import type { Version } from '../model/version.ts';

interface RestoreSource {
  readonly label: string;
  readonly version: Version;
}

/** How the artist has set the Restore brush and the Restore operation. */
export class RestoreChoices {
  /** The id of the chosen version. The page keeps `source` in step with it. */
  readonly from = signal('');
  readonly source = signal<RestoreSource | undefined>(undefined);
  readonly oneMap = signal(false);

  requireSource(): RestoreSource {
    if (!this.source.value) throw new InputError('There is no earlier version to restore from.');
    return this.source.value;
  }
}
