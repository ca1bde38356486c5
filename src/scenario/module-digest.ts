import { realpathSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { type InputFiles, sha256 } from './input-files.js';

// These also match in comments and strings. A file too many only costs a rerun; one too few would reuse stale work.
const IMPORT = /\b(?:from|import|require)(?:\s|\(|\/\*[^*]*\*\/|\/\/[^\n]*\n)*(['"`])([^'"`\n]+)\1/g;
const FILE_READ = /\breadFile(?:Sync)?\([^'"`;]*(['"`])([^'"`\n]+)\1/g;
const VARIABLE = /\bprocess\.env(?:\.|\[['"`])(\w+)/g;

const isFile = (path: string): boolean => !!statSync(path, { throwIfNoEntry: false })?.isFile();

/** A hash of a module, all that it imports, and the files and variables that it names. The folder may move. */
export async function moduleDigest(
  path: string,
  files: InputFiles,
  refuse: (reason: string) => Error,
): Promise<string> {
  const { createJiti } = await import('jiti');
  const resolver = createJiti(import.meta.url, { fsCache: false });
  const hashes: unknown[] = [];
  const found = new Set([isFile(path) ? realpathSync(path) : path]);
  for (const file of found) {
    const { text, hash } = await files.read(file, Infinity, refuse);
    hashes.push(hash);
    if (!/\.[cm]?[jt]sx?$/.test(file)) continue;
    for (const [, , name] of text.matchAll(IMPORT)) {
      const url = /^bestarm\b/.test(name)
        ? ''
        : resolver.esmResolve(name, { parentURL: pathToFileURL(file), try: true });
      if (url?.startsWith('file:') && isFile(fileURLToPath(url))) found.add(realpathSync(fileURLToPath(url)));
    }
    if (file.includes('node_modules')) continue;
    for (const [, , name] of text.matchAll(FILE_READ)) {
      for (const read of [resolve(dirname(file), name), resolve(name)].filter(isFile)) found.add(realpathSync(read));
    }
    // Slurm's variables differ from shard to shard. If they change what is played, the hash of the plays shows it.
    for (const [, name] of text.matchAll(VARIABLE)) if (!name.startsWith('SLURM_')) hashes.push(process.env[name]);
  }
  return sha256(JSON.stringify(hashes));
}
