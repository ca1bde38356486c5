import { relative } from 'node:path';
import { legacyHookDecode, normalizeEncoding } from '@exodus/bytes/encoding.js';
import { InputError } from '../../errors.js';
import type { Instances } from '../../experiment/experiment.js';
import type { Arm, FamilyDefinition } from '../../rewards/family.js';
import { type InputFiles, withUnixLineEnds } from '../input-files.js';
import { armCountFault, LIMITS } from '../limits.js';
import { Mistake, type Path, show } from '../mistake.js';
import type { CheckedFile } from '../types.js';
import { CellReader, evidentMark } from './cells.js';
import { refuseLookalikes } from './labels.js';
import { checkLayout, type Layout, means, ratings, ratios } from './layouts.js';
import { observations } from './observations.js';
import { DataMistake } from './rows.js';
import { openTable, type Table } from './table.js';
import { TotalsWatch } from './totals.js';

/** A file without `group` is one group, with an empty label. */
type Group = { label: string; line: number; items: Arm[] };

/** The cells of numbers in about the first 64 kB, which settle the decimal mark. */
async function sampleOf({ batches }: Table, { columns }: Layout): Promise<string[]> {
  const sample: string[][] = [];
  for await (const rows of batches())
    if (sample.push(rows.flatMap(({ cells }) => columns.map(({ index }) => cells[index] ?? ''))) === 16) break;
  return sample.flat();
}

/** In order of first appearance. */
async function readGroups(table: Table, file: CheckedFile, layout: Layout): Promise<Group[]> {
  const { header, columns } = table;
  const groups = new Map<string, Group>();
  const totals = file.verbatim ? undefined : new TotalsWatch(layout.cell === 'count');
  const reader = new CellReader(file.decimal, evidentMark(await sampleOf(table, layout), header.delimiter));
  for await (const rows of table.batches()) {
    for (const row of rows) {
      const numbers = layout.columns.map((column) => reader[layout.cell](row, column));
      if (totals && !totals.isData(row, numbers)) continue;
      const label = file.group ? reader.label(row, columns.group[0]) : '';
      if (!groups.has(label)) groups.set(label, { label, line: row.line, items: [] });
      layout.add((groups.get(label) as Group).items, row, numbers, reader);
    }
  }
  totals?.finish();
  if (file.group && !file.verbatim) refuseLookalikes(groups.values(), columns.group[0].name);
  if (groups.size === 0) throw new DataMistake(header.line || 1, 'there are no rows of data. Add at least 2 arms.');
  return [...groups.values()];
}

function instancesOf(groups: Group[], { group: [column], mean }: Table['columns'], layout: Layout): Instances {
  const arms: Arm[][] = [];
  const labels: string[] = [];
  for (const { label, line, items } of groups) {
    (layout.finish?.(items) ?? [items.slice()]).forEach((instance, i) => {
      const fault = armCountFault(instance.length);
      if (fault) throw new DataMistake(line, `${column ? `${column.name} ${show(label)}` : 'the file'} ${fault}`);
      arms.push(instance);
      labels.push(mean.length > 1 ? [label, mean[i].name].filter(Boolean).join('/') : label);
    });
    items.length = 0;
  }
  return { kind: 'listed', arms, ...(labels[0] !== '' && { labels }) };
}

function layoutOf({ columns }: Table, file: CheckedFile, family: FamilyDefinition): Layout {
  if (file.reward) return observations(columns, family, file.verbatim);
  if (file.counts) return ratings(columns, Object.values(file.counts));
  return (file.mean ? means : ratios)(columns, family);
}

export async function readInstances(file: CheckedFile, family: FamilyDefinition, files: InputFiles, at: Path) {
  const { encoding = 'utf-8' } = file;
  checkLayout(file, family, at);
  if (!normalizeEncoding(encoding))
    throw new Mistake([...at, 'encoding'], `is ${show(encoding)}; it must be a name such as windows-1252 or utf-16le.`);
  const refuse = (reason: string) => new Mistake([...at, 'path'], `is ${show(file.path)}. ${reason}`);
  // The "decode" of the WHATWG Encoding Standard, in which a byte-order mark outranks `encoding`.
  const { text } = await files.read(file.path, LIMITS.dataBytes, refuse, (bytes) => legacyHookDecode(bytes, encoding));
  if (text.includes('\0')) throw refuse('It is not plain text. Save it as CSV or, if it is, add encoding: utf-16le.');
  try {
    const table = await openTable(`${withUnixLineEnds(text)}\n`, file, at);
    const layout = layoutOf(table, file, family);
    const instances = instancesOf(await readGroups(table, file, layout), table.columns, layout);
    if (layout.missing) files.noteMissing(file.path, layout.missing.byColumn, layout.missing.arms);
    return instances;
  } catch (error) {
    if (!(error instanceof DataMistake)) throw error;
    const location = files.locate(file.path);
    const nearby = relative('.', location);
    throw new InputError(`${nearby.startsWith('..') ? location : nearby}:${error.line}: ${error.message}`);
  }
}
