import { counted, firstRepeat, itemsOf, Mistake, type Path, show } from '../mistake.js';
import type { CheckedFile } from '../types.js';
import type { Column } from './cells.js';
import { findHeader, type Header, numberedHeader, positionsOf, type Wanted, withRowNames } from './header.js';
import { DataMistake, type Row, rowBatches } from './rows.js';

/** The keys that name columns. */
const KEYS = ['trials', 'successes', 'mean', 'counts', 'reward', 'arm', 'group'] as const;

export interface Table {
  header: Header;
  columns: Record<(typeof KEYS)[number], Column[]>;
  /** The rows below the header, without blank ones. */
  batches(): AsyncGenerator<Row[]>;
}

/** The columns that a key names: each as itself, or a range as its two ends. */
function spansOf(file: CheckedFile, key: (typeof KEYS)[number], path: Path): Wanted[][] {
  if (key === 'counts') return Object.keys(file.counts ?? {}).map((name) => [[name, [...path, key, name]]]);
  return itemsOf(file[key] ?? [], [...path, key]).map(([item, at]): Wanted[] =>
    typeof item === 'string' ? [[item, at]] : (['from', 'to'] as const).map((end) => [item[end], [...at, end]]),
  );
}

function columnsIn(span: Wanted[], header: Header): (Column & { path: Path })[] {
  const [first, last = first] = span.map(([name]) => {
    const [index, second] = positionsOf(name, header);
    if (second === undefined) return index;
    throw new DataMistake(header.line, `two columns are named ${show(name)}. Rename one of them.`);
  });
  const [[name, path]] = span;
  if (first > last) throw new Mistake(path, `is ${show(name)}, which comes after ${show(span[1][0])}. Swap the two.`);
  const nameAt = (index: number) => (header.line && (span[1] ? header.cells[index] : name)) || `column ${index + 1}`;
  return Array.from({ length: last - first + 1 }, (_, i) => ({ name: nameAt(first + i), index: first + i, path }));
}

/** A row of another width has its cells under the wrong names. It may have from `least` to `most` cells. */
async function* body(text: string, header: Header, least: number, most: number): AsyncGenerator<Row[]> {
  for await (const batch of rowBatches(text, header.delimiter, Math.max(header.line, 1))) {
    const rows = batch.filter(({ cells, line }) => line > header.line && cells.some(Boolean));
    for (const { cells, line } of rows) {
      const short = cells.length < least;
      if (!short && (cells.length <= header.cells.length || cells.findLastIndex(Boolean) < most)) continue;
      const fix = short ? 'Complete or remove the row.' : `Quote any cell that holds ${show(header.delimiter)}.`;
      const count = `${counted(cells.length, 'cell')}, but the table has ${counted(most, 'column')}`;
      throw new DataMistake(line, `the row that starts ${show(cells[0])} has ${count}. ${fix}`);
    }
    if (rows.length) yield rows;
  }
}

export async function openTable(text: string, file: CheckedFile, path: Path): Promise<Table> {
  const spans = KEYS.map((key) => spansOf(file, key, path));
  const wanted = spans.flat(2) as Wanted[];
  const ragged = spansOf(file, 'reward', path).flat().length > 1;
  const named = file.header !== false && (await withRowNames(text, await findHeader(text, wanted, file)));
  const header = named || (await numberedHeader(text, wanted, file, ragged));
  const found = spans.map((ofKey) => ofKey.flatMap((span) => columnsIn(span, header)));
  const all = found.flat();
  const repeat = all[firstRepeat(all.map(({ index }) => String(index)))];
  if (repeat) throw new Mistake(repeat.path, `takes ${show(repeat.name)} a second time. Name each column once.`);
  const columns = Object.fromEntries(KEYS.map((key, i) => [key, found[i] as Column[]])) as Table['columns'];

  // Arms with different numbers of observations leave rows that end early, which between spaces would not show where.
  const width = header.cells.findLastIndex(Boolean) + 1;
  const observed = new Set(ragged && header.delimiter !== ' ' ? columns.reward.map(({ index }) => index) : []);
  let least = width;
  while (observed.has(least - 1)) least--;
  return { header, columns, batches: () => body(text, header, least, width) };
}
