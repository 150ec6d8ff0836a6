/** A fault in what the user supplied. Its message is written for them: the cause, and what to do. */
export class InputError extends Error {
  override readonly name = 'InputError';
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
