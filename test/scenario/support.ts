import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { InputError } from '../../src/errors.js';

/** A folder with these files, which lasts as long as the test. */
export function folderWith(files: Record<string, string | Uint8Array>): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'bestarm-')));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

/** The message of the InputError with which `work` must fail. */
export async function refusalOf(work: Promise<unknown>): Promise<string> {
  const outcome = await work.catch((error) => error);
  expect(outcome).toBeInstanceOf(InputError);
  return (outcome as InputError).message;
}
