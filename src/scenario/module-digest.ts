import { realpathSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { type InputFiles, sha256 } from './input-files.js';

// It also matches in comments and strings. A file too many only costs a rerun; one too few would reuse stale work.
const LOCAL_IMPORT =
  /\b(?:from|import|require)(?:\s|\(|\/\*[^*]*\*\/|\/\/[^\n]*\n)*(['"`])(\.{1,2}|\.{0,2}\/[^'"`\n]*)\1/g;

const EXTENSIONS = ['.ts', '.js', '.mts', '.mjs', '.cts', '.cjs', '.tsx', '.jsx', '.json'];

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Every file that an import of `target` could mean. */
function candidates(target: string): string[] {
  const extended = EXTENSIONS.flatMap((extension) => [target + extension, join(target, `index${extension}`)]);
  return [target, target.replace(/\.([cm]?)js(x?)$/, '.$1ts$2'), ...extended].filter(isFile);
}

/** A hash of a module and, transitively, its local imports. It takes in no path, so the folder may move. */
export async function moduleDigest(
  path: string,
  files: InputFiles,
  refuse: (reason: string) => Error,
): Promise<string> {
  const hashes: string[] = [];
  const found = new Set([isFile(path) ? realpathSync(path) : path]);
  for (const file of found) {
    const { text, hash } = await files.read(file, Infinity, refuse);
    hashes.push(hash);
    for (const [, , specifier] of text.matchAll(LOCAL_IMPORT)) {
      for (const candidate of candidates(resolve(dirname(file), specifier))) found.add(realpathSync(candidate));
    }
  }
  return sha256(hashes.join());
}
