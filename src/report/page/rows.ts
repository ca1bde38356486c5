import { formatLog10, formatNumber } from '../figures/format.js';
import { log10In, methodsOf, numberIn } from '../figures/lines.js';
import { subjectOf } from '../subject.js';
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

const measured = (heading: string, name: string): Column<Line> => ({ heading, cell: (line) => deep(line[name]) });

/** `limits` begins the names of the interval's two columns. */
const estimate = (heading: string, name: string, limits: string, exact: string): Column<Line>[] => [
  measured(heading, name),
  {
    heading: '95% interval',
    cell: (line) => line[`${limits}_high`] && `${deep(line[`${limits}_low`])} to ${deep(line[`${limits}_high`])}`,
  },
  measured('Exact', exact),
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

const BUDGET = [number('T', 'T'), number('T/k', 'budget_per_arm')];
const CONFIDENCE = [number('ε', 'epsilon'), number('δ', 'delta')];
const REGRET = [...estimate('Simple regret', 'simple_regret', 'ci', 'exact'), measured('Bound', 'bound')];
const FAILURES = estimate('Failure rate', 'failure_rate', 'ci', 'exact');
const PULLS = number('Mean pulls', 'pulls');
const SURE = measured('Sure upper limit', 'sure_high');

/** By what the run is about, which comes first. */
const COLUMNS = {
  simple_regret: [...BUDGET, ...REGRET, SURE, measured('Error rate', 'error_rate')],
  error_rate: [...BUDGET, ...estimate('Error rate', 'error_rate', 'error_rate', 'error_rate_exact'), ...REGRET, SURE],
  failure_rate: [...CONFIDENCE, ...FAILURES, SURE, PULLS],
  pulls: [
    ...CONFIDENCE,
    PULLS,
    number('Median', 'pulls_median'),
    number('Lower bound', 'pulls_lower_bound'),
    ...FAILURES,
  ],
};

const FOUND: Column<Line> = {
  heading: 'Means found',
  text: true,
  cell: ({ means }) =>
    means && nameCell(means.replace(/\d*\.\d+(e[+-]?\d+)?/g, (mean) => String(Number(Number(mean).toPrecision(4))))),
};

/** The main columns of a table, rounded for reading. */
export function rowsTable(goal: 'regret' | 'pac', lines: Line[]): Markup {
  const { shown, remark } = shortlist(lines, MAX_ROWS, urgencyOf, `${goal}.csv`);
  return html`${grid(shown, [...SUBJECT, ...COLUMNS[subjectOf(goal, lines)], ...OUTCOME, FOUND])}${remark}`;
}
