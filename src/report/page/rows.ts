import { formatLog10, formatNumber } from '../figures/format.js';
import { log10In, methodsOf, numberIn } from '../figures/lines.js';
import type { Line } from '../tables.js';
import { type Column, grid, nameCell, shortlist } from './grid.js';
import { html, type Markup } from './html.js';
import { badge, urgencyOf } from './verdicts.js';

const MAX_ROWS = 500;

const plain = (cell = ''): string => (numberIn(cell) >= 0 ? formatNumber(Number(cell)) : cell);

/** By way of the logarithm, since the value may lie below the doubles. */
const deep = (cell = ''): string => (Number.isFinite(log10In(cell)) ? formatLog10(log10In(cell)) : cell);

const number = (heading: string, name: string): Column<Line> => ({ heading, cell: (line) => plain(line[name]) });

const SUBJECT: Column<Line>[] = [
  { heading: 'Instance', text: true, cell: (line) => nameCell(line.instance) },
  { heading: 'Algorithm', text: true, cell: (line) => nameCell(line.algorithm) },
  number('k', 'k'),
  { heading: 'Gap', cell: (line) => line.gap && plain(line.min_gap) },
];

const estimate = (heading: string, name: string): Column<Line>[] => [
  { heading, cell: (line) => deep(line[name]) },
  {
    heading: '95% interval',
    cell: (line) => line.ci_high && `${deep(line.ci_low)} to ${deep(line.ci_high)}`,
  },
  { heading: 'Exact', cell: (line) => deep(line.exact) },
];

const remarksOn = (line: Line): string[] =>
  [line.converged === 'false' && 'short of precision', line.proved === 'false' && 'unproved'].filter(
    (remark) => remark !== false,
  );

const OUTCOME: Column<Line>[] = [
  { heading: 'Verdict', text: true, cell: (line) => line.verdict && badge(line.verdict) },
  { heading: 'Method', text: true, cell: (line) => methodsOf(line).map((method) => html`<div>${method}</div>`) },
  number('Replicates', 'replicates'),
  { heading: 'Remarks', text: true, cell: (line) => remarksOn(line).join(', ') },
];

const COLUMNS = {
  regret: [
    ...SUBJECT,
    number('T', 'T'),
    ...estimate('Simple regret', 'simple_regret'),
    { heading: 'Bound', cell: (line: Line) => deep(line.bound) },
    { heading: 'Error rate', cell: (line: Line) => deep(line.error_rate) },
    ...OUTCOME,
  ],
  pac: [
    ...SUBJECT,
    number('ε', 'epsilon'),
    number('δ', 'delta'),
    ...estimate('Failure rate', 'failure_rate'),
    number('Pulls', 'pulls'),
    ...OUTCOME,
  ],
};

/** The main columns of a table, rounded for reading. */
export function rowsTable(goal: 'regret' | 'pac', lines: Line[]): Markup {
  const { shown, remark } = shortlist(lines, MAX_ROWS, urgencyOf, `${goal}.csv`);
  return html`${grid(shown, COLUMNS[goal])}${remark}`;
}
