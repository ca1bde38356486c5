/** Keys that hold names, which a parser would turn from 007 into 7 and from 1.10 into 1.1. */
export const TEXT_KEYS = new Set<unknown>('seed name label path mean successes trials arm reward group'.split(' '));

/** A string and, if it is a key, its colon and any number after that. */
const STRING = /"([^"\\]*(?:\\.[^"\\]*)*)"(\s*:\s*(-?\d[\d.e+-]*)?)?/gi;

function keyCount(value: unknown): number {
  if (typeof value !== 'object' || value === null) return 0;
  const items: unknown[] = Array.isArray(value) ? value : Object.values(value);
  return items.reduce<number>((count, item) => count + keyCount(item), Array.isArray(value) ? 0 : items.length);
}

/**
 * The value of strict JSON, many times faster than the YAML parser gives it. It is undefined for any other text, and
 * where JSON.parse would lose something: a repeated key, or the spelling of a name.
 */
export function parsePlainJson(text: string): unknown {
  try {
    const value = JSON.parse(text);
    let keys = 0;
    for (const [, key, colon, number] of text.matchAll(STRING)) {
      if (colon) keys++;
      if (number && TEXT_KEYS.has(key) && String(Number(number)) !== number) return undefined;
    }
    return keys === keyCount(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
