import { show } from '../mistake.js';
import { DataMistake } from './rows.js';

/** A label without what tends to vary when it is typed twice: letter case and width, spacing and a final full stop. */
const outline = (label: string): string =>
  label.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ').replace(/\.$/, '');

/** Refuses two labels that may be one, which would silently split an arm or a group. */
export function refuseLookalikes(labels: Map<string, { line: number }>, column: string): void {
  const seen = new Map<string, string>();
  for (const [label, { line }] of labels) {
    const key = outline(label);
    const earlier = seen.get(key);
    if (earlier !== undefined) {
      const fix = 'Spell them alike or, if they do differ, add verbatim: true under file.';
      throw new DataMistake(
        line,
        `${column} is ${show(label)}, but ${show(earlier)} on line ${labels.get(earlier)?.line}. ${fix}`,
      );
    }
    seen.set(key, label);
  }
}
