import { listOf, Mistake, type Path, show, suggestion } from '../mistake.js';
import { DataMistake, type Row, rowBatches } from './rows.js';

/** A column that the scenario names, and where it does so. */
export type WantedColumn = [name: string, path: Path];

export interface Header extends Row {
  delimiter: string;
}

/** Where nothing decides, as with one column, the comma comes last: it may be a decimal mark. */
const DELIMITERS = ['\t', ';', ','];
const MOST_TITLE_LINES = 100;

/** NumPy puts # before a header. */
const simplified = (name: string): string =>
  name
    .normalize()
    .toLowerCase()
    .replace(/^#/, '')
    .replace(/[\s_-]+/g, ' ')
    .trim();

function positionsOf(name: string, { cells }: Row): number[] {
  const where = (matches: (cell: string) => boolean) => cells.flatMap((cell, i) => (matches(cell) ? [i] : []));
  const exact = where((cell) => cell === name);
  return exact.length ? exact : where((cell) => simplified(cell) === simplified(name));
}

async function rowAt(text: string, delimiter: string, line: number): Promise<Header | undefined> {
  try {
    for await (const [row] of rowBatches(text, delimiter, line, 1)) return { ...row, delimiter };
  } catch (error) {
    // Quotes that are wrong for this delimiter, or in a title, only mean that this is not the header.
    if (!(error instanceof DataMistake)) throw error;
  }
}

/** The first row that names every wanted column, which settles both the delimiter and where the titles end. */
export async function findHeader(text: string, wanted: WantedColumn[], file: string): Promise<Header> {
  let best = { header: { cells: [], line: 1, delimiter: ',' } as Header, found: 0, words: 0 };
  for (let line = 1; line <= MOST_TITLE_LINES; line++) {
    for (const delimiter of DELIMITERS) {
      const header = await rowAt(text, delimiter, line);
      if (!header) continue;
      const found = wanted.filter(([name]) => positionsOf(name, header).length > 0).length;
      const words = header.cells.filter((cell) => /\p{L}/u.test(cell)).length;
      if (found > best.found || (found === best.found && words > best.words)) best = { header, found, words };
    }
    if (best.found === wanted.length) return best.header;
  }
  const [name, path] = wanted.find(([name]) => positionsOf(name, best.header).length === 0) as WantedColumn;
  const names = best.header.cells.filter(Boolean);
  const hint = names.length
    ? `${suggestion(name, names)} Line ${best.header.line} has ${listOf(names.slice(0, 30).map(show), 'and')}.`
    : ' It needs a header row that names its columns.';
  throw new Mistake(path, `is ${show(name)}, but ${file} has no such column.${hint}`);
}

export function columnIndex(name: string, header: Header): number {
  const [index, second] = positionsOf(name, header);
  if (second !== undefined)
    throw new DataMistake(header.line, `two columns are named ${show(name)}. Rename one of them.`);
  return index;
}

/** The rows below the header, without blank ones. A row of another width has its cells under the wrong names. */
export async function* bodyBatches(text: string, header: Header): AsyncGenerator<Row[]> {
  const width = header.cells.findLastIndex(Boolean) + 1;
  for await (const batch of rowBatches(text, header.delimiter, header.line)) {
    const rows = batch.filter(({ cells, line }) => line > header.line && cells.some(Boolean));
    for (const { cells, line } of rows) {
      const short = cells.length < width;
      if (!short && (cells.length <= header.cells.length || cells.findLastIndex(Boolean) < width)) continue;
      const fix = short
        ? 'Complete the row, or remove it if it is a note.'
        : `Put quotes round any cell that holds ${show(header.delimiter)}.`;
      const count = `${cells.length} cell${cells.length === 1 ? '' : 's'}`;
      throw new DataMistake(
        line,
        `the row that starts ${show(cells[0])} has ${count}, but the header has ${width}. ${fix}`,
      );
    }
    if (rows.length) yield rows;
  }
}
