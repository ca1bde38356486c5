const markInfinite = (_: string, value: unknown): unknown =>
  value === Infinity || value === -Infinity ? `#${value}` : value;

/** JSON, with ±∞ written as a number too large for a double, which `JSON.parse` reads back as ±∞. */
export const encode = (value: unknown): string =>
  JSON.stringify(value, markInfinite).replace(/"#(-?)Infinity"/g, '$11e999');
