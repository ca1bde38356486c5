import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { loadScenario } from '../../src/scenario/index.js';
import { folderWith, refusalOf } from './support.js';

const paper = `instances:
  - name: a
    means: [0.5, 0.4]
pac:
  epsilon: 0.1
  delta:
    - 0.1
    - 1e-6
`;

const load = (content: string | Uint8Array, seed?: string) =>
  loadScenario(join(folderWith({ 'paper.yaml': content }), 'paper.yaml'), { seed });

test('YAML, JSON and Windows line ends give one experiment', async () => {
  const { experiment, inputs } = await load(paper);
  expect(experiment.pac?.deltas).toEqual([0.1, 1e-6]);
  expect(inputs).toEqual([
    { path: expect.stringMatching(/paper\.yaml$/), sha256: createHash('sha256').update(paper).digest('hex') },
  ]);
  for (const other of [JSON.stringify(parse(paper), null, '\t'), `\uFEFF${paper.replaceAll('\n', '\r\n')}`]) {
    expect((await load(other)).experiment).toEqual(experiment);
  }
});

test('the seed can be overridden', async () => {
  expect((await load(`seed: 1\n${paper}`, '7')).experiment.seed).toBe('7');
  expect(await refusalOf(load(paper, ''))).toMatch(/^--seed is ""/);
});

test('names stay as they were typed', async () => {
  const { experiment } = await load(`seed: 12345678901234567891\n${paper.replace('name: a', 'name: 1.10')}`);
  expect([experiment.seed, experiment.sources[0].name]).toEqual(['12345678901234567891', '1.10']);
});

test('anchors, merges and yes or no work', async () => {
  const { experiment } = await load(
    `instances: [&a { name: a, means: [1, 0] }, { <<: *a, name: b }]\nregret: { budgets: 10 }\nexact: no`,
  );
  expect(experiment).toMatchObject({
    exact: false,
    sources: [{ name: 'a' }, { name: 'b', instances: { arms: [[1, 0]] } }],
  });
});

const nestedAliases = Array.from({ length: 30 }, (_, i) => `a${i + 1}: &a${i + 1} [*a${i}, *a${i}]`).join('\n');

test.each<[string, string | Uint8Array, string]>([
  ['a bad value', paper.replace('1e-6', '5'), 'paper.yaml:8: pac.delta[1] is 5; it must be above 0 and below 1.'],
  ['NaN', paper.replace('0.4', '.nan'), 'paper.yaml:3: instances[0].means[1] is NaN'],
  [
    'an unknown key',
    paper.replace('epsilon', 'epsilom'),
    'paper.yaml:5: pac.epsilom is not a known key. Did you mean epsilon?',
  ],
  ['a missing key', paper.replace('  epsilon: 0.1\n', ''), 'paper.yaml:4: pac.epsilon is missing'],
  ['a duplicate key', `${paper}  epsilon: 0.2`, 'paper.yaml:9: at "epsilon: 0.2", this key is given twice.'],
  [
    'a duplicate key in JSON',
    '{ "seed": 1,\n"seed": 2 }',
    'paper.yaml:2: at "\\"seed\\": 2 }", this key is given twice.',
  ],
  ['an open bracket', paper.replace('0.4]', '0.4'), 'paper.yaml:4: '],
  [
    'a tab',
    paper.replace('  epsilon', '\tepsilon'),
    'paper.yaml:5: at "epsilon: 0.1", YAML cannot be indented with tabs.',
  ],
  ['an alias without an anchor', `${paper}seed: *x`, 'paper.yaml:9: *x has no anchor.'],
  ['an empty file', '', 'paper.yaml:1: the scenario is empty'],
  ['UTF-16', Buffer.from(paper, 'utf16le'), 'is not UTF-8 text'],
  ['a file that is too large', '#'.repeat(10e6 + 1), 'the limit is 10 MB'],
  ['aliases that expand too far', `a0: &a0 [1]\n${nestedAliases}`, 'passes the limit of 10 MB'],
  ['an alias of itself', 'instances: &a [*a]', 'passes the limit of 10 MB'],
])('refuses %s', async (_, content, message) => {
  expect(await refusalOf(load(content))).toContain(message);
});

test('refuses a missing file and a folder', async () => {
  const folder = folderWith({});
  expect(await refusalOf(loadScenario(join(folder, 'none.yaml')))).toContain(
    'none.yaml cannot be read: there is no such file',
  );
  expect(await refusalOf(loadScenario(folder))).toContain('it is a folder');
});
