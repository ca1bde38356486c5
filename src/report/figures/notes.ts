import { plural } from '../summary.js';
import type { Line } from '../tables.js';
import { formatCount } from './format.js';
import { distinct, isCapped, isPartial } from './lines.js';
import type { Measure } from './measures.js';
import type { Panel } from './panels.js';

/** What the reader cannot tell from the marks. */
export function notesOn(panels: Panel[], measure: Measure, table: Line[]): string[] {
  const shown = panels.flatMap((panel) => panel.curves.flatMap(({ lines }) => lines));
  const instancesIn = (lines: Line[]) => distinct(lines, (line) => line.instance).length;
  const notes: string[] = [];
  if (shown.length < table.length) {
    const [some, all] = [instancesIn(shown), instancesIn(table)];
    const from = some < all ? `, ${formatCount(some)} of ${plural(all, 'instance')}` : '';
    notes.push(`Shows ${formatCount(shown.length)} of ${plural(table.length, 'row')}${from}.`);
  }
  if (table.some(isPartial)) notes.push('From an unfinished run: some rows are missing.');
  const remark = (lines: Line[], text: string) =>
    lines.length > 0 && notes.push(`${text}: ${plural(lines.length, 'row')}.`);
  remark(shown.filter(isCapped), 'Some replicates stopped at max_pulls');
  remark(
    shown.filter((line) => !Number.isFinite(measure.estimate(line).high)),
    'Exactly 0, so not drawn',
  );
  return notes;
}
