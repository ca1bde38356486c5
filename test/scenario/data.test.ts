import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { resolveScenario } from '../../src/scenario/index.js';
import { folderWith, refusalOf } from './support.js';

async function read(content: string | Uint8Array, file: object, family = 'bernoulli') {
  const scenario = { instances: [{ family, file: { path: 'd.csv', ...file } }], regret: { budgets_per_arm: 1 } };
  const { experiment, inputs, notes } = await resolveScenario(scenario, {
    directory: folderWith({ 'd.csv': content }),
  });
  const [source] = experiment.sources;
  return { inputs, notes, family: source.family, ...(source.instances as { arms: unknown[][]; labels?: string[] }) };
}

const mean = { mean: 'mean' };
const ratio = { successes: 'won', trials: 'n' };

describe('layouts', () => {
  test('successes add up', async () => {
    const { arms, labels, family } = await read('a,b,n\n1,2,10\n0,1,4', {
      successes: ['a', 'b'],
      trials: 'n',
      minimize: true,
    });
    expect([arms, labels, family.minimize]).toEqual([[[0.3, 0.25]], undefined, true]);
  });

  test('groups keep their order, their sizes and their spelling', async () => {
    const content = 'id,mean\n7,0.1\n007,0.2\n7,0.3\n007,0.4\n007,0.5';
    expect(await read(content, { ...mean, group: 'id' })).toMatchObject({
      labels: ['7', '007'],
      arms: [
        [0.1, 0.3],
        [0.2, 0.4, 0.5],
      ],
    });
  });

  test('each column of means is an instance', async () => {
    const content = 'g,x,y\nA,0.1,0.2\nA,0.3,0.4';
    expect(await read(content, { mean: ['y', 'x'] })).toMatchObject({
      labels: ['y', 'x'],
      arms: [
        [0.2, 0.4],
        [0.1, 0.3],
      ],
    });
    expect((await read(content, { mean: ['y', 'x'], group: 'g' })).labels).toEqual(['A/y', 'A/x']);
  });

  test('counts of ratings', async () => {
    expect(
      await read('good,bad,great\n1,3,0\n2,0,0', { counts: { good: 2, bad: 1, great: 3 } }, 'categorical'),
    ).toMatchObject({
      family: { options: { low: 1, high: 3 } },
      arms: [
        [
          { values: [1, 2], probabilities: [0.75, 0.25] },
          { values: [2], probabilities: [1] },
        ],
      ],
    });
  });

  test('raw observations', async () => {
    expect(await read('arm,r\nb,5\na,2\nb,-1\nb,5\nb,5', { arm: 'arm', reward: 'r' }, 'categorical')).toMatchObject({
      family: { options: { low: -1, high: 5 } },
      arms: [
        [
          { values: [-1, 5], probabilities: [0.25, 0.75] },
          { values: [2], probabilities: [1] },
        ],
      ],
    });
  });
});

test.each([
  ['semicolons and decimal commas', 'arm;mean\na;0,5\nb;0,25'],
  ['tabs', 'arm\tmean\n\t0.5\nb, c\t0.25\n'],
  ['one column with decimal commas', 'mean\n0,5\n0,25\n'],
  ['quoted decimal commas', 'arm,mean\na,"0,5"\nb,"0,25"'],
  ['a BOM and CRLF', '\uFEFFmean,arm\r\n0.5,a\r\n0.25,b\r\n'],
  ['titles and blank rows', '"Pilot" results, May\n\n,\narm,mean\n\na,0.5\n,\nb,0.25\n\n'],
  ['trailing separators', 'arm,mean,,\na,0.5\nb,0.25,,,\n'],
  ['spaces and capitals', 'Arm , MEAN \na , 0.5\nb, 0.25 '],
  ['line breaks in quotes', '"the\narm",mean\n"a\n\n""b""",0.5\nc,0.25'],
  ['percentages', 'arm,mean\na,50%\nb,25.0 %'],
  ['Latin-1 in a column that is not used', Buffer.from('arm,mean\né,0.5\nè,0.25', 'latin1')],
])('reads %s', async (_, content) => {
  expect((await read(content, mean)).arms).toEqual([[0.5, 0.25]]);
});

test.each<[string, object, number[]]>([
  ['1.234\n2.345', { decimal: '.' }, [1.234, 2.345]],
  ['1,234\n0,5', {}, [1.234, 0.5]],
  ['1,234\n2,345', { decimal: '.' }, [1234, 2345]],
  ['1.234\n2,345', { decimal: ',' }, [1234, 2.345]],
  ['1,234.5\n−1 234 567', {}, [1234.5, -1234567]],
])('reads the numbers %j with %j', async (cells, options, means) => {
  expect((await read(`mean\n${cells}`, { ...mean, ...options }, 'gaussian')).arms).toEqual([means]);
});

test.each<[string | Uint8Array, object, string]>([
  ['arm,mean\n"a\nb",0.5\n\nc,', mean, 'd.csv:5: mean is empty; it must be a number'],
  ['Title\narm,mean\na,0.5\nb,n/a', mean, 'd.csv:4: mean is "n/a"'],
  ['arm,mean\na,0.5\nb,1.2', mean, 'd.csv:3: mean is "1.2"; bernoulli means must be'],
  ['arm,mean\na,0,5\nb,0,4', mean, 'd.csv:2: the row that starts "a" has 3 cells, but the table has 2 columns.'],
  ['mean,arm\n0.5,a\n0.4', mean, 'd.csv:3: the row that starts "0.4" has 1 cell, but the table has 2 columns.'],
  ['arm,mean\na,0.5\n"b,0.4\nc,0.3', mean, 'd.csv:3: a quoted cell does not end'],
  ['arm,mean\na,0.5\n"b" c,0.4\nc,0.3', mean, 'd.csv:3: a quoted cell does not end'],
  [
    'arm,means\na,0.5',
    mean,
    'file.mean is "mean", but d.csv has no such column. Did you mean means? Line 1 has "arm" and "means".',
  ],
  ['', mean, 'add header: false'],
  ['mean,mean\n0.5,0.4', mean, 'd.csv:1: two columns are named "mean"'],
  ['mean\n', mean, 'there are no rows of data'],
  ['g,mean\na,0.5\na,0.4\nb,0.3', { ...mean, group: 'g' }, 'd.csv:4: g "b" has 1 arm'],
  ['g,mean\na,0.5\n,0.4', { ...mean, group: 'g' }, 'd.csv:3: g is empty'],
  [Buffer.from('g,mean\né,0.5\nè,0.4', 'latin1'), { ...mean, group: 'g' }, 'encoding: windows-1252'],
  ['won;n\n1;1,000\n1;5', ratio, 'd.csv:2: n is "1,000"; that is ambiguous'],
  ['won,n\n1,1.000\n1,5', ratio, 'd.csv:2: n is "1.000"; that is ambiguous'],
  ['g,mean\nab,0.5\nab,0.4\nAb,0.3\nAb,0.2', { ...mean, group: 'g' }, 'd.csv:4: g is "Ab", but "ab" on line 2.'],
  ['won;n\n1;1.000\n1;5', ratio, 'd.csv:2: n is "1.000"; that is ambiguous'],
  ['won,n\n1,5\n6,5', ratio, 'd.csv:3: n is "5"; it must be at least the 6 successes.'],
  ['won,n\n1,5\n0,0', ratio, 'd.csv:3: n is "0"; an arm without trials'],
  ['won,n\n1,5\n0.5,5', ratio, 'd.csv:3: won is "0.5"; it must be a whole number'],
  ['arm,won,n\na,1,5\nb,2,5\nTotal,3,11', ratio, 'd.csv:4: "Total" looks like a row of totals'],
  ['arm,won,n\na,1,5\nb,2,5\n,3,10', ratio, 'd.csv:4: this row is the total'],
  ['arm,won,n\na,1,5\nb,2,5\nc,2,5\n合計,5,15', ratio, 'd.csv:5: this row is the total'],
  ['arm,mean\na,0.1\nb,0.2\nAverage,0.15', mean, 'd.csv:4: "Average" looks like a row of totals'],
  ['won,n', { successes: 'won' }, 'file.trials is missing'],
  ['won,n', { successes: ['won', 'Won'], trials: 'n' }, 'file.successes[1] takes "Won" a second time'],
  ['won,n', { counts: { won: 1, n: 0 } }, 'file.counts does not apply to the bernoulli family'],
  ['', { ...mean, path: 'other.csv' }, 'other.csv cannot be read: there is no such file'],
])('refuses %j', async (content, file, message) => {
  expect(await refusalOf(read(content, file))).toContain(message);
});

describe('the same ten observations', () => {
  const [old, fresh] = [
    [1, 0, 0, 1, 0],
    [1, 1, 0, 1, 0],
  ];
  const pairs = [...old.map((x) => ['old', x]), ...fresh.map((x) => ['new', x])];
  const long = (head: string, line: (arm: string, x: number, i: number) => string) =>
    `${head}${pairs.map(([arm, x], i) => line(arm, x, i)).join('\r\n')}`;
  const clean = long('layout,returned\n', (arm, x) => `${arm},${x}`);
  const numbered = long('', (arm, x) => `${arm === 'old' ? 1 : 2},${x}`);
  const ansi = Buffer.from(clean.replaceAll('old', 'é').replaceAll('new', 'è'), 'latin1');
  const unicode = Buffer.from(`\uFEFF${clean.replaceAll(',', '\t')}`, 'utf16le');
  const named = { arm: 'layout', reward: 'returned' };
  const days = { arm: 'layout', reward: { from: 'd1', to: 'd6' } };

  test.each<[string, string | Uint8Array, object]>([
    ['0 and 1', clean, named],
    ['TRUE and false', clean.replaceAll('1', 'TRUE').replaceAll('0', 'false'), named],
    ["R's write.table", long('"layout" "returned"\n', (arm, x, i) => `"${i + 1}" "${arm}" ${x}`), named],
    ['that with commas', long('"layout","returned"\n', (arm, x, i) => `"r${i}","${arm}",${x}`), named],
    ['that with tabs and no quotes', long('layout\treturned\n', (arm, x, i) => `${i + 1}\t${arm}\t${x}`), named],
    ['aligned columns', long('layout returned\n', (arm, x) => `   ${arm}     ${x}`), named],
    ['UTF-16', unicode, named],
    ['big-endian UTF-16, whatever encoding says', Buffer.from(unicode).swap16(), { ...named, encoding: 'latin1' }],
    ['Windows-1252', ansi, { ...named, encoding: 'windows-1252' }],
    ['no header', `\n${numbered}`, { header: false, arm: 1, reward: 2 }],
    ['a column per arm', `old,new\n${old.map((x, i) => `${x},${fresh[i]}`).join('\n')}`, { reward: ['old', 'new'] }],
    ['columns of two lengths', 'old,new\n1,1\n0,1\n0,1\n1,0\n0,0\n1,\n1\n0\n0\n0', { reward: ['old', 'new'] }],
    ['a row per arm', `layout,d1,d2,d3,d4,d5,d6\nold,${old}\nnew,NA,${fresh}`, days],
    [
      'that without a header',
      `old,${old}\nnew,${fresh},${fresh}`,
      { header: false, arm: 1, reward: { from: 2, to: 11 } },
    ],
  ])('as %s', async (_, content, file) => {
    expect((await read(content, file)).arms).toEqual([[0.4, 0.6]]);
  });

  test('with missing ones, which are counted', async () => {
    expect(await read(`${clean}\nold,NA\nnew,\nthird,nan`, named)).toMatchObject({
      arms: [[0.4, 0.6]],
      inputs: [{ skipped_cells: 3 }],
      notes: ['Skipped 3 missing cells of d.csv, and left out 1 arm with no observation.'],
    });
    expect((await read(clean, named)).inputs[0]).not.toHaveProperty('skipped_cells');
  });

  test.each<[string | Uint8Array, object, string]>([
    [ansi, named, 'd.csv:2: layout is "\uFFFD"; some letters are unreadable. Name the encoding'],
    [ansi, { ...named, encoding: 'ansi' }, 'file.encoding is "ansi"; it must be a name such as windows-1252'],
    [unicode.subarray(2), named, 'add encoding: utf-16le'],
    [numbered, { arm: 1, reward: 2 }, 'd.csv:6: this row may be data. If no row names the columns, add header: false'],
    ['1,2,3\n2,1,0\n1,1,1', { arm: 1, reward: 3 }, 'd.csv:1: this row may be data'],
    ['a,5,6\nb,1,2\nc,0,1\nd,1,1', { mean: 2 }, 'd.csv:2: this row may be data'],
    [
      numbered,
      { header: false, arm: 1, reward: 3 },
      'reward is "3"; with header: false it must be a number from 1 to 2',
    ],
    [clean, { header: false, arm: 1, reward: 2 }, 'd.csv:1: column 2 is "returned"; it must be a number'],
    ['0,5\n0,25', { header: false, mean: 1 }, 'd.csv:1: this may be one number or two'],
    [`${clean}\nnew,3`, named, 'd.csv:12: returned is "3"; a bernoulli reward is 0 or 1'],
    [`${clean}\nnew`, named, 'd.csv:12: the row that starts "new" has 1 cell'],
    [clean, { reward: 'returned' }, 'file.arm is missing'],
    ['layout,d6,d1\n', days, 'reward.from is "d1", which comes after "d6"'],
    [`layout,${Array.from({ length: 405 }, (_, i) => `x${i}`)}`, days, '"x28" and 376 more.'],
  ])('refuses case %#', async (content, file, message) => {
    expect(await refusalOf(read(content, file))).toContain(message);
  });
});

test('a header may name its columns by number', async () => {
  const counts = { 1: 1, 2: 2, 3: 3 };
  const { arms } = await read('Stars,,,\nfilm,3,2,1\na,1,0,1\nb,0,4,0', { counts }, 'categorical');
  expect(arms[0].map(({ values }) => values)).toEqual([[1, 3], [2]]);
  expect((await read('1,2\n0.5,0.1\n0.4,0.2', { mean: 2, header: true })).arms).toEqual([[0.1, 0.2]]);
});

test('each group has its own arms, which may be numbered and seen once', async () => {
  const content = 'g,item,r\nA,20,4.5\nB,1,1\nA,1,3\nB,01,2\nA,20,0.5';
  const { arms } = await read(content, { group: 'g', arm: 'item', reward: 'r' }, 'categorical');
  expect(arms.map((instance) => instance.map(({ values }) => values))).toEqual([
    [[0.5, 4.5], [3]],
    [[1], [2]],
  ]);
});

test('a count may have commas between its thousands', async () => {
  expect((await read('won,n\n500,"1,000"\n"3,105","12,420"', ratio)).arms).toEqual([[0.5, 0.25]]);
});

test('a Total that adds up is left out, unless the file is verbatim', async () => {
  const content = 'arm,won,n\na,1,5\nb,2,5\nTotal,3,10';
  expect((await read(content, ratio)).arms).toEqual([[0.2, 0.4]]);
  expect((await read(content, { ...ratio, verbatim: true })).arms).toEqual([[0.2, 0.4, 0.3]]);
});

test.each(['NORTH', 'north.', 'ｎｏｒｔｈ'])('the arm %s beside north needs verbatim', async (label) => {
  const [content, file] = [`arm,r\nnorth,1\nsouth,2\n${label},3`, { arm: 'arm', reward: 'r' }];
  expect(await refusalOf(read(content, file, 'categorical'))).toContain(
    `d.csv:4: arm is "${label}", but "north" on line 2.`,
  );
  expect((await read(content, { ...file, verbatim: true }, 'categorical')).arms[0]).toHaveLength(3);
});

test('a mistake far into a file has its true line', async () => {
  const rows = `arm,mean\n${'"two\nlines",0.5\n'.repeat(10_000)}${'plain,0.5\n'.repeat(20_000)}`;
  expect(await refusalOf(read(`${rows}a,x`, mean))).toContain('d.csv:40002: mean is "x"');
  expect(await refusalOf(read(`${rows}"a"b,0.5\nc,0.5`, mean))).toContain('d.csv:40002: a quoted cell');
});

test('any means and notes survive any delimiter, decimal mark and line end', async () => {
  const note = fc.string({ unit: fc.constantFrom('a', ' ', '"', ',', ';', '\t', '\n', 'é') });
  const rows = fc.array(fc.tuple(note, fc.double({ min: 0, max: 1, noNaN: true })), { minLength: 2 });
  const style = fc.tuple(
    fc.constantFrom(',', ';', '\t'),
    fc.constantFrom('.', ','),
    fc.constantFrom('\n', '\r\n', '\r'),
  );
  const property = fc.asyncProperty(rows, style, async (rows, [delimiter, mark, lineEnd]) => {
    const quoted = (cell: string) =>
      /["\n]/.test(cell) || cell.includes(delimiter) ? `"${cell.replaceAll('"', '""')}"` : cell;
    const table = [
      ['id', 'note', 'mean'],
      ...rows.map(([note, value], i) => [`${i}`, note, `${value}`.replace('.', mark)]),
    ];
    const content = table.map((cells) => cells.map(quoted).join(delimiter)).join(lineEnd);
    expect((await read(content, mean)).arms).toEqual([rows.map(([, value]) => value)]);
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});
