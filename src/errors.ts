/** Bad input, found before any work. The message names the place, the value and the fix. Exit code 2. */
export class InputError extends Error {
  override name = 'InputError';
}

/** Where an algorithm failed, as `bestarm replay` counts. Without a replicate, it is the first of the row to fail. */
export interface Replay {
  row: number;
  replicate?: number;
}

/** A run that could not finish, for a reason that the message gives in full. Exit code 1. */
export class RunError extends Error {
  override name = 'RunError';

  constructor(
    message: string,
    readonly replay?: Replay,
  ) {
    super(message);
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException | undefined)?.code;
