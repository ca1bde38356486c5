import { InputError } from '../../errors.js';
import type { Goal } from '../../experiment/experiment.js';
import { Layout, TEXT_COLUMNS } from '../columns.js';
import type { Line } from '../tables.js';
import { shorten } from './format.js';
import { log10In, numberIn } from './lines.js';

const SETTINGS = { regret: ['T'], pac: ['epsilon', 'delta'] };
const ESTIMATES = { regret: 'simple_regret', pac: 'failure_rate' };
const WORDS = new Set([...TEXT_COLUMNS, 'gap', 'converged', 'proved']);
/** In decades. It allows for a spreadsheet's rounding. */
const TOLERANCE = 0.05;

/** Refuses a table that was damaged or edited so that the figures would misrepresent it. Rows may be left out. */
export function checkTable(goal: Goal, lines: Line[], file: string): void {
  const refuse = (fault: string): never => {
    throw new InputError(`${file} ${fault}. Correct it, or run the scenario again to restore the table.`);
  };
  const logarithms = [
    [ESTIMATES[goal], 'log10_estimate'],
    ...['ci_low', 'ci_high', 'exact', 'bound'].map((column) => [column, `log10_${column}`]),
  ];
  const filled = ['instance', 'algorithm', 'family', ...SETTINGS[goal], 'ci_high'];
  const needed = [...filled, 'k', 'min_gap', ...logarithms.flat()];
  const absent = needed.find((column) => lines.length > 0 && !(column in lines[0]));
  if (absent) refuse(`has no column ${absent}`);
  const numeric = new Layout(goal).columns.filter((column) => !WORDS.has(column));

  function faultIn(line: Line): string | undefined {
    const cell = (column: string) => `${column} is ${line[column] ? `"${shorten(line[column], 40)}"` : 'empty'}`;
    const empty = filled.find((column) => !line[column]);
    if (empty) return cell(empty);
    const unreadable = numeric.find((column) => line[column] && Number.isNaN(Number(line[column])));
    if (unreadable) return `${cell(unreadable)}, which is not a number`;
    const impossible = [...SETTINGS[goal], 'k', 'min_gap'].find((column) => !isSetting(Number(line[column])));
    if (impossible) return `${cell(impossible)}, which is out of range`;
    const apart = logarithms.find(([value, logarithm]) => disagree(log10In(line[value]), numberIn(line[logarithm])));
    return apart && `${cell(apart[0])} but ${cell(apart[1])}, and the figures are drawn from the logarithm`;
  }
  for (const [i, line] of lines.entries()) {
    const fault = faultIn(line);
    if (fault) refuse(`has a fault in row ${i + 1}: ${fault}`);
  }
}

const isSetting = (value: number): boolean => value >= 0 && value < Infinity;

/** A value of 0 says nothing against its logarithm: other programs save values below the doubles as 0. */
const disagree = (ofValue: number, stated: number): boolean =>
  Number.isFinite(ofValue) && !(Math.abs(ofValue - stated) <= TOLERANCE);
