import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Layout } from '../src/report/columns.js';
import { bestarm, manifestOf, parseCsv, scratch, succeeds, textOf } from './support.js';

const PAGES = [
  'README.md',
  ...readdirSync('docs')
    .filter((name) => name.endsWith('.md'))
    .map((name) => join('docs', name)),
];

const blocksIn = (page, language) =>
  [...textOf(page).matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, 'gms'))].map(([, code]) => code);

/** A folder with the page's data and modules, in which bestarm is installed. */
function workspace(page) {
  const files = blocksIn(page, '[jt]s').map((code) => [/^\/\/ (\S+)/.exec(code)[1], code]);
  const folder = scratch(Object.fromEntries(files));
  cpSync('docs/examples', join(folder, 'examples'), { recursive: true });
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(resolve('.'), join(folder, 'node_modules/bestarm'), 'junction');
  return folder;
}

describe.each(PAGES)('%s', (page) => {
  test('links only to what exists', () => {
    const links = [...textOf(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)];
    const isBroken = ([, file, heading]) => {
      const target = file ? join(dirname(page), file) : page;
      return (
        !existsSync(target) ||
        (heading && !new RegExp(`^#+ ${heading.replaceAll('-', '.')}$`, 'im').test(textOf(target)))
      );
    };
    expect(links.filter(isBroken).map(([link]) => link)).toEqual([]);
  });

  test.each(blocksIn(page, 'yaml'))('scenario %# runs', (scenario) => {
    const folder = workspace(page);
    writeFileSync(join(folder, 'example.yaml'), scenario);
    succeeds('run example.yaml', folder);
    expect(manifestOf(folder, 'output/example').rows.computed).toBeGreaterThan(0);
  });

  test.each(blocksIn(page, 'js'))('program %# runs', (code) => {
    const options = { cwd: workspace(page), encoding: 'utf8', stdio: 'pipe' };
    expect(execFileSync(process.execPath, [/^\/\/ (\S+)/.exec(code)[1]], options)).toContain('holds');
  });

  const commands = blocksIn(page, 'sh').flatMap((code) => [
    ...code.matchAll(/^(?:npx )?bestarm ((?:regret|pac|sample-size) [^#\n]*)/gm),
  ]);
  test.each(commands.map(([, command]) => command.trim()))('bestarm %s prints a table', async (command) => {
    expect(await parseCsv(succeeds(command, workspace(page)).stdout)).not.toEqual([]);
  });
});

test('docs/tables.md explains every column', () => {
  const columns = ['regret', 'pac'].flatMap((goal) => new Layout(goal, { perInstance: true, partial: true }).columns);
  expect(columns.filter((column) => !textOf('docs/tables.md').includes(`\`${column}\``))).toEqual([]);
});

test.each(readdirSync('scenarios').filter((name) => name.endsWith('.yaml')))(
  'the shipped %s resolves by its name',
  async (file) => {
    const name = file.replace('.yaml', '');
    expect(await parseCsv(succeeds(`run ${name} --dry-run`).stdout)).not.toEqual([]);
    expect(textOf('docs/algorithms.md')).toContain(`\`${name}\``);
  },
);

test('the lectures scenario has no zero, no undecided row, and the rates that it claims', async () => {
  const folder = scratch();
  expect(bestarm('run lectures --check', folder).status).toBe(0);
  const [regret, pac] = await Promise.all(
    ['regret', 'pac'].map((goal) => parseCsv(textOf(folder, `output/lectures/${goal}.csv`))),
  );
  expect([...regret, ...pac].filter((row) => !row.log10_estimate || row.converged !== 'true')).toEqual([]);
  const slope = (instance) => {
    const [from, to] = ['1000', '100000'].map(
      (T) => regret.find((row) => row.instance === instance && row.T === T).log10_exact,
    );
    return (to - from) / 2;
  };
  expect(slope('worst-gap')).toBeCloseTo(-0.5, 2);
  expect(Math.abs(slope('random') + 1)).toBeLessThan(0.3);
});
