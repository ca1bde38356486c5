/** Bad input, found before any work. The message names the place, the value and the fix. Exit code 2. */
export class InputError extends Error {
  override name = 'InputError';
}

/** A run that could not finish, for a reason that the message gives in full. Exit code 1. */
export class RunError extends Error {
  override name = 'RunError';
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException | undefined)?.code;
