import { show } from '../mistake.js';
import { parseNumber } from '../numeric-text.js';
import { DataMistake, type Row, UNREADABLE } from './rows.js';

export interface Column {
  name: string;
  index: number;
}

type Mark = '.' | ',';

/** 1,234 and 1.234 are each a little over one in some countries, and over a thousand in others. */
const AMBIGUOUS = /^[-+−]?[1-9]\d{0,2}[.,]\d{3} ?%?$/;
const MISSING = /^(|na|#?n\/a|<na>|nan|null)$/i;
const TRUTH = /^(true|false)$/i;
const GROUPED = /^[-+]?[1-9]\d{0,2}([.,'’\s])\d{3}(?:\1\d{3})*(?!\d|\1)/;

/** The cell's value if `mark` is its decimal mark. */
function readWith(mark: Mark, cell: string): number | undefined {
  const plain = mark === '.' ? parseNumber(cell) : undefined;
  if (plain !== undefined) return plain;
  if (cell.endsWith('%')) {
    const percent = readWith(mark, cell.slice(0, -1).trimEnd());
    return percent && Number((percent / 100).toPrecision(15));
  }
  const ungrouped = cell
    .replace('−', '-')
    .replace(GROUPED, (digits, separator) => (separator === mark ? digits : digits.replaceAll(separator, '')));
  if (mark === '.') return parseNumber(ungrouped);
  return ungrouped.includes('.') ? undefined : parseNumber(ungrouped.replace(',', '.'));
}

/** The decimal mark that a file's numbers show. Where they show none, a file with semicolons could have either. */
export function evidentMark(cells: string[], delimiter: string): Mark | undefined {
  const shows = (mark: Mark, other: Mark) =>
    cells.some((cell) => readWith(mark, cell) !== undefined && readWith(other, cell) === undefined);
  const [point, comma] = [shows('.', ','), shows(',', '.')];
  if (point !== comma) return point ? '.' : ',';
  return point || delimiter === ';' ? undefined : '.';
}

/** Reads cells as labels and numbers, and never guesses. */
export class CellReader {
  constructor(
    /** The scenario's `decimal`. */
    private readonly declared: Mark | undefined,
    private readonly evident: Mark | undefined,
  ) {}

  label(row: Row, column: Column): string {
    const cell = row.cells[column.index];
    if (cell === '') throw badCell(row, column, 'every row needs one. Fill it in, or remove the row.');
    if (cell.includes('\uFFFD')) throw badCell(row, column, UNREADABLE);
    return cell.normalize();
  }

  number(row: Row, column: Column): number {
    return this.read(row, column, this.evident);
  }

  /** NaN for one that is missing. */
  observation(row: Row, column: Column): number {
    const cell = row.cells[column.index] ?? '';
    if (MISSING.test(cell)) return Number.NaN;
    return TRUTH.test(cell) ? Number(/^t/i.test(cell)) : this.number(row, column);
  }

  /** A cell such as 1,234 or 1.234 is taken only with the separator `trusted`. */
  private read(row: Row, column: Column, trusted: Mark | undefined): number {
    const cell = row.cells[column.index];
    if (!this.declared && AMBIGUOUS.test(cell) && !(trusted && cell.includes(trusted))) {
      const fix = 'Add decimal: "." or decimal: "," under file, to say which is the decimal mark.';
      throw badCell(row, column, `that is ambiguous, since the mark may separate decimals or thousands. ${fix}`);
    }
    const mark = this.declared ?? this.evident ?? '.';
    const value = readWith(mark, cell) ?? (this.declared ? undefined : readWith(mark === '.' ? ',' : '.', cell));
    // Adding 0 turns −0 into 0, as the JSON that reaches the workers would.
    if (value !== undefined) return value + 0;
    const rule = `it must be a number${this.declared ? `, with "${mark}" as its decimal mark` : ''}. Correct or remove it.`;
    throw badCell(row, column, cell.includes('\uFFFD') ? UNREADABLE : rule);
  }

  count(row: Row, column: Column): number {
    // Beside decimal points, a count of 1,000 is a thousand. One of 1.000 may be a thousand or a formatted 1.
    const value = this.read(row, column, this.evident === '.' ? ',' : undefined);
    if (Number.isInteger(value) && value >= 0 && !row.cells[column.index].endsWith('%')) return value;
    throw badCell(row, column, 'it must be a whole number, at least 0. Correct it, or check the column.');
  }
}

export function badCell({ cells, line }: Row, { name, index }: Column, rule: string): DataMistake {
  return new DataMistake(line, `${name} is ${cells[index] === '' ? 'empty' : show(cells[index])}; ${rule}`);
}
