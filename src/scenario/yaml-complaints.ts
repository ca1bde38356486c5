import type { YAMLError } from 'yaml';

const ADVICE: Partial<Record<YAMLError['code'], string>> = {
  DUPLICATE_KEY: 'this key is given twice. Remove one of them.',
  TAB_AS_INDENT: 'YAML cannot be indented with tabs. Use spaces.',
  MULTILINE_IMPLICIT_KEY:
    'a key was expected. Write key: value, with a space after the colon, and check the indentation.',
  MULTIPLE_DOCS: 'a second document starts here. Keep one scenario in a file.',
};

/** Causes that the parser reports as something else, by what they leave on the line. */
const CAUSES: [RegExp, string][] = [
  [/(^ *|[:-])\u00A0/, 'the line has a no-break space, as text from a web page may. Type a plain space.'],
  [/^\s*```/, 'this is a Markdown fence. Remove the line.'],
  [/(^|\s)\/[/*]/, 'a comment must start with #. Change it, or remove it.'],
];

/** Two whole numbers joined by a bare comma, in a list that otherwise has a space after its commas. */
const SPLIT_NUMBER = /(?:^\[ *|, +)(-?\d+,\d+)(?=, | *\]$)/;

export function syntaxComplaint({ code, message, pos: [offset] }: YAMLError, text: string): string {
  const before = text.slice(text.lastIndexOf('\n', offset - 1) + 1, offset);
  const [after] = text.slice(offset, offset + 200).split('\n');
  const cause = CAUSES.find(([sign]) => sign.test(before + after))?.[1];
  const advice = cause ?? ADVICE[code] ?? `${message}. Check the indentation, brackets and quotes.`;
  const near = after.slice(0, 40).trim();
  return near ? `at ${JSON.stringify(near)}, ${advice}` : advice;
}

/** `[0,5, 0,4]` is valid YAML, and seldom the four numbers that it says. */
export function splitNumberComplaint(list: string): { index: number; complaint: string } | undefined {
  const split = list.includes(', ') && SPLIT_NUMBER.exec(list);
  if (!split) return undefined;
  const fix = 'For one, write it like 0.5 or 10500; for two, put a space after the comma.';
  return { index: split.index, complaint: `${split[1]} could be one number or two. ${fix}` };
}
