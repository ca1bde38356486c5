import { createHash } from 'node:crypto';
import { readFile, stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { messageOf } from '../errors.js';

export interface Input {
  path: string;
  sha256: string;
}

export const sha256 = (content: string | Uint8Array): string => createHash('sha256').update(content).digest('hex');

const REASONS: Record<string, string> = {
  ENOENT: 'there is no such file. Check the path.',
  EISDIR: 'it is a folder. Name a file in it.',
  EACCES: 'you lack permission to read it.',
};

/** Reads the files that a scenario depends on, and remembers their hashes for the manifest. */
export class InputFiles {
  private readonly hashes = new Map<string, string>();

  constructor(private readonly directory: string) {}

  get inputs(): Input[] {
    return Array.from(this.hashes, ([path, sha256]) => ({ path, sha256 }));
  }

  locate(path: string): string {
    return resolve(this.directory, path);
  }

  /** `refuse` makes the error from a sentence that says what is wrong. */
  async read(path: string, limit: number, refuse: (reason: string) => Error): Promise<{ text: string; hash: string }> {
    const file = this.locate(path);
    const fail = (error: NodeJS.ErrnoException): never => {
      throw refuse(`${file} cannot be read: ${REASONS[error.code ?? ''] ?? messageOf(error)}`);
    };
    const { size } = await stat(file).catch(fail);
    if (size > limit) throw refuse(`${file} has ${size} bytes; the limit is ${limit / 1e6} MB.`);
    const bytes = await readFile(file).catch(fail);
    const hash = sha256(bytes);
    this.hashes.set(file, hash);
    return { text: new TextDecoder().decode(bytes), hash };
  }

  /** For YAML, JSON and CSV, with every kind of line end as \n. */
  async readText(path: string, limit: number, refuse: (reason: string) => Error): Promise<string> {
    const { text } = await this.read(path, limit, refuse);
    if (text.includes('\0')) throw refuse(`${this.locate(path)} is not UTF-8 text. Save it as plain text in UTF-8.`);
    return text.replace(/\r\n?/g, '\n');
  }
}
