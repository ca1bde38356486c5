import { createHash } from 'node:crypto';
import seedrandom from 'seedrandom';
import type { StreamKey } from './generator.js';

export const digestOf = (content: unknown): string =>
  createHash('sha256').update(JSON.stringify(content)).digest('base64url').slice(0, 22);

/** Streams are addressed by what the work is. The hash comes first because seedrandom's similar seeds collide. */
export function streamKey(address: unknown): StreamKey {
  const { int32 } = seedrandom(digestOf(address));
  return Int32Array.of(int32(), int32(), int32(), int32());
}
