import { createHash } from 'node:crypto';
import { createReadStream, createWriteStream, existsSync, lstatSync } from 'node:fs';
import { appendFile, mkdir, readFile, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { InputError } from '../errors.js';

/** A line for each file that bestarm has written in the folder: its SHA-256, then its name. */
const REGISTER = '.bestarm-files';

type Content = Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>;

async function hashOf(path: string): Promise<string> {
  const hash = createHash('sha256');
  await pipeline(createReadStream(path), hash);
  return hash.digest('hex');
}

/** Writes each file whole or not at all, and never overwrites or deletes what someone else wrote. */
export class OutputFolder {
  readonly written: string[] = [];
  /** Says where a user's edit of one of our files was moved, to make way for the new one. */
  readonly notes: string[] = [];

  private constructor(
    readonly path: string,
    private readonly register: Set<string>,
  ) {}

  /** Refuses, before any work, if someone else's file has one of the names that may be written. */
  static async claim(path: string, names: string[]): Promise<OutputFolder> {
    const register = await readFile(join(path, REGISTER), 'utf8').catch(() => '');
    const folder = new OutputFolder(path, new Set(register.split('\n')));
    await mkdir(path, { recursive: true }).catch((error) => {
      throw new InputError(`Cannot use ${path} as the output folder (${error.code}). Choose another with --out.`);
    });
    const known = new Set([...folder.register].map((line) => line.slice(65)));
    const foreign = names.find((name) => folder.has(name) && !known.has(name));
    if (!foreign) return folder;
    throw new InputError(
      `${join(path, foreign)} was not written by bestarm, and would be replaced. Move it, or use another output folder.`,
    );
  }

  private has(name: string): boolean {
    return lstatSync(join(this.path, name), { throwIfNoEntry: false }) !== undefined;
  }

  private async isOurs(name: string): Promise<boolean> {
    return this.register.has(`${await hashOf(join(this.path, name)).catch(() => '')} ${name}`);
  }

  private async moveAside(name: string): Promise<void> {
    const copy = (n: number): string => join(this.path, name.replace('.', `.edited-${n}.`));
    let n = 1;
    while (existsSync(copy(n))) n++;
    await rename(join(this.path, name), copy(n));
    this.notes.push(`Your edited ${name} is now ${copy(n)}.`);
  }

  async write(name: string, content: Content): Promise<void> {
    const draft = join(this.path, `.bestarm-draft-${name}`);
    try {
      await pipeline(content, createWriteStream(draft, { flush: true, highWaterMark: 1 << 18 }));
      const entry = `${await hashOf(draft)} ${name}`;
      if (this.has(name) && !(await this.isOurs(name))) await this.moveAside(name);
      if (!this.register.has(entry)) await appendFile(join(this.path, REGISTER), `\n${entry}`);
      this.register.add(entry);
      await rename(draft, join(this.path, name));
      this.written.push(name);
    } finally {
      await rm(draft, { force: true });
    }
  }

  /** Removes our own files of these names that this run did not write, since they describe an earlier one. */
  async removeStale(names: string[]): Promise<void> {
    for (const name of names) {
      if (!this.written.includes(name) && this.has(name) && (await this.isOurs(name))) await rm(join(this.path, name));
    }
  }
}
