import { show } from '../mistake.js';
import { DataMistake, type Row } from './rows.js';

const TOTAL = /^((grand |sub[- ]?)?totals?|totale|totaal|summe|gesamt)\s*:?$/i;
/** These could also name an arm, so they count only in the last row. */
const SUMMARY = /^(sum|all|overall|average|avg|mean|median)\s*:?$/i;

const FIX = 'Remove the row or, if it is data, add verbatim: true under file.';

const labelled = ({ line }: Row, label: string) =>
  new DataMistake(line, `${show(label)} looks like a row of totals. ${FIX}`);

const isClose = (a: number, b: number): boolean => Math.abs(a - b) <= 1e-9 * Math.abs(a);

/** Keeps rows of totals from becoming arms. */
export class TotalsWatch {
  /** Over the rows of data so far. */
  private readonly sums: number[] = [];
  private rows = 0;
  private above?: Row;
  private last?: Row;
  private lastNumbers: number[] = [];

  /** Counts that add up are evidence enough. Other numbers, such as 0.1, 0.2 and 0.3, add up by chance. */
  constructor(private readonly ofCounts: boolean) {}

  /** False for a row that is called Total and does add up. One that does not is refused. */
  isData(row: Row, numbers: number[]): boolean {
    const label = row.cells.find((cell) => TOTAL.test(cell));
    if (label) {
      if (this.rows >= 2 && numbers.every((value, i) => isClose(value, this.sums[i]))) return false;
      throw labelled(row, label);
    }
    for (let i = 0; i < numbers.length; i++) this.sums[i] = (this.sums[i] ?? 0) + (numbers[i] || 0);
    this.rows++;
    this.above = this.last;
    this.last = row;
    this.lastNumbers = numbers;
    return true;
  }

  /** Refuses a last row that may sum up the others. */
  finish(): void {
    const { last, above, sums } = this;
    const rowsAbove = this.rows - 1;
    if (!last || !above || rowsAbove < 2) return;
    const label = last.cells.find((cell, i) => SUMMARY.test(cell) && cell !== above.cells[i]);
    if (label) throw labelled(last, label);
    const isSumOver = (divisor: number) =>
      this.lastNumbers.every((value, i) => isClose(value, (sums[i] - value) / divisor));
    const unnamed = last.cells[0] === '' && above.cells[0] !== '';
    if (unnamed ? isSumOver(1) || isSumOver(rowsAbove) : this.ofCounts && rowsAbove > 2 && isSumOver(1)) {
      throw new DataMistake(last.line, `this row is the total or average of those above it. ${FIX}`);
    }
  }
}
