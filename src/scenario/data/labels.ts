import { show } from '../mistake.js';
import { DataMistake } from './rows.js';

/** A label without what tends to vary when it is typed twice: letter case and width, spacing and a final full stop. */
const outline = (label: string): string =>
  label.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ').replace(/\.$/, '');

/** Refuses two labels that may be one, which would silently split an arm or a group. */
export function refuseLookalikes(labels: Iterable<{ label: string; line: number }>, column: string): void {
  const seen = new Map<string, { label: string; line: number }>();
  for (const found of labels) {
    const key = outline(found.label);
    const earlier = seen.get(key);
    if (earlier !== undefined) {
      const fix = 'Spell them alike or, if they do differ, add verbatim: true under file.';
      const clash = `${show(found.label)}, but ${show(earlier.label)} on line ${earlier.line}`;
      throw new DataMistake(found.line, `${column} is ${clash}. ${fix}`);
    }
    seen.set(key, found);
  }
}
