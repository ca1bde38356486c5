const NUMBER = /^[-+]?(\d+(_\d{3})*(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i;

/** Stricter than Number(), which reads '' as 0 and takes '0x10' and 'Infinity'. */
export function parseNumber(text: string): number | undefined {
  if (!NUMBER.test(text.trim())) return undefined;
  const value = Number(text.includes('_') ? text.replaceAll('_', '') : text);
  return Number.isFinite(value) ? value : undefined;
}
