type Replacer = (key: string, value: unknown) => unknown;

/** JSON with ±∞ written as a number too large for a double, which `JSON.parse` reads back as ±∞. */
export function toJson(value: unknown, replace: Replacer = (_, member) => member): string {
  const marked: Replacer = (key, member) =>
    member === Infinity || member === -Infinity ? `#${member}` : replace(key, member);
  return JSON.stringify(value, marked).replace(/"#(-?)Infinity"/g, '$11e999');
}
