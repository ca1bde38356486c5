import type { Line } from '../tables.js';

/** A cell's number; NaN where it is empty or the column is missing. */
export const numberIn = (cell: string | undefined): number => (cell ? Number(cell) : Number.NaN);

/** NaN also where the cell is 0. */
export const log10In = (cell: string | undefined): number =>
  numberIn(cell) > 0 ? Math.log10(Number(cell)) : Number.NaN;

/** Groups keep the order in which their keys first appear. */
export function groupBy<T>(items: T[], keyOf: (item: T) => string): T[][] {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return [...groups.values()];
}

export function distinct<T, K>(items: T[], keyOf: (item: T) => K): K[] {
  const keys = new Set<K>();
  for (const item of items) keys.add(keyOf(item));
  return [...keys];
}

export function varies(lines: Line[], keyOf: (line: Line) => string): boolean {
  const first = keyOf(lines[0]);
  return lines.some((line) => keyOf(line) !== first);
}

/** At most `limit` items, evenly spaced, with both ends. */
export function thin<T>(items: T[], limit: number): T[] {
  if (items.length <= limit) return items;
  const stride = (items.length - 1) / Math.max(1, limit - 1);
  return Array.from({ length: limit }, (_, i) => items[Math.round(i * stride)]);
}

/** The least and greatest finite value; [∞, −∞] if there is none. */
export function extent(values: number[]): [number, number] {
  let [low, high] = [Infinity, -Infinity];
  for (const value of values) {
    if (!Number.isFinite(value)) continue;
    low = Math.min(low, value);
    high = Math.max(high, value);
  }
  return [low, high];
}

export const isWorstGap = (line: Line): boolean => line.gap === 'worst';

export const isPartial = (line: Line): boolean => line.partial === 'true';

export const isCapped = (line: Line): boolean => numberIn(line.capped) > 0;
