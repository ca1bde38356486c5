import { show } from '../mistake.js';
import { DataMistake, type Row } from './rows.js';

const TOTAL = /^((grand |sub[- ]?)?totals?|totale|totaal|summe|gesamt)\s*:?$/i;
/** These could also name an arm, so they count only in the last row. */
const SUMMARY = /^(sum|all|overall|average|avg|mean|median)\s*:?$/i;

const FIX = 'It would be read as data. Remove the row or, if it is data, rename or move it.';

function refuseLabel({ cells, line }: Row, words: RegExp, above?: Row): void {
  const label = cells.find((cell, i) => words.test(cell) && cell !== above?.cells[i]);
  if (label) throw new DataMistake(line, `${show(label)} looks like a row of totals. ${FIX}`);
}

export const refuseTotalsLabel = (row: Row): void => refuseLabel(row, TOTAL);

/** Catches a last row of totals, which would otherwise become one more arm. */
export class TotalsWatch {
  private readonly sums: number[] = [];
  private rowsAbove = -1;
  private above?: Row;
  private last?: { row: Row; numbers: number[] };

  /** Counts that add up are evidence enough. Other numbers, such as 0.1, 0.2 and 0.3, add up by chance. */
  constructor(private readonly ofCounts: boolean) {}

  see(row: Row, numbers: number[]): void {
    this.last?.numbers.forEach((value, i) => {
      this.sums[i] = (this.sums[i] ?? 0) + value;
    });
    this.rowsAbove++;
    this.above = this.last?.row;
    this.last = { row, numbers };
  }

  finish(): void {
    const { last, above, sums, rowsAbove } = this;
    if (!last || rowsAbove < 2) return;
    refuseLabel(last.row, SUMMARY, above);
    const isSumOver = (divisor: number) =>
      last.numbers.every((value, i) => Math.abs(value - sums[i] / divisor) <= 1e-9 * Math.abs(value));
    const unnamed = last.row.cells[0] === '' && above?.cells[0] !== '';
    if (unnamed ? isSumOver(1) || isSumOver(rowsAbove) : this.ofCounts && rowsAbove > 2 && isSumOver(1)) {
      throw new DataMistake(last.row.line, `this row is the total or average of those above it. ${FIX}`);
    }
  }
}
