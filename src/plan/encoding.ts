const markInfinite = (_: string, value: unknown): unknown =>
  value === Infinity || value === -Infinity ? `#${value}` : value;

/**
 * The value of the record with this id as JSON, with ±∞ written as a number too large for a double, which
 * `JSON.parse` reads back as ±∞. Finished cells are finite, and so many that they are spared the search.
 */
export function encode(id: string, value: unknown): string {
  if (id.startsWith('row') || id.startsWith('lines')) return JSON.stringify(value);
  return JSON.stringify(value, markInfinite).replace(/"#(-?)Infinity"/g, '$11e999');
}
