import { relative } from 'node:path';
import { InputError } from '../../errors.js';
import type { Instances } from '../../experiment/experiment.js';
import type { Arm, FamilyDefinition } from '../../rewards/family.js';
import type { InputFiles } from '../input-files.js';
import { armCountFault, LIMITS } from '../limits.js';
import { firstRepeat, itemsOf, Mistake, type Path, show } from '../mistake.js';
import type { DataFile } from '../types.js';
import { CellReader, type Column, evidentMark } from './cells.js';
import { refuseLookalikes } from './labels.js';
import { type Collector, type Layout, layoutOf } from './layouts.js';
import { DataMistake } from './rows.js';
import { bodyBatches, columnIndex, findHeader } from './table.js';
import { TotalsWatch } from './totals.js';

/** By label, in order of first appearance. A file without `group` is one group, with an empty label. */
type Groups = Map<string, { line: number; collector: Collector }>;

async function readGroups(text: string, file: DataFile, layout: Layout, path: Path): Promise<Groups> {
  const labels = (['group', 'arm'] as const).flatMap((key) => itemsOf<string>(file[key] ?? [], [...path, key]));
  const wanted = [...layout.numbers, ...labels];
  const header = await findHeader(text, wanted, file.path);
  const columnOf = (name: string): Column => ({ name, index: columnIndex(name, header) });
  const repeat = wanted[firstRepeat(wanted.map(([name]) => String(columnOf(name).index)))];
  if (repeat) throw new Mistake(repeat[1], `is ${show(repeat[0])}, a column that is already in use. Name each once.`);
  const columns = layout.numbers.map(([name]) => columnOf(name));
  const [group, arm] = [file.group, file.arm].map((name) => (name === undefined ? undefined : columnOf(name)));

  const groups: Groups = new Map();
  const totals = file.verbatim ? undefined : new TotalsWatch(layout.ofCounts);
  let firstReader: CellReader | undefined;
  for await (const rows of bodyBatches(text, header)) {
    const sample = () => rows.flatMap(({ cells }) => columns.map(({ index }) => cells[index]));
    firstReader ??= new CellReader(file.decimal, evidentMark(sample(), header.delimiter));
    const reader = firstReader;
    for (const row of rows) {
      const numbers = columns.map((column) =>
        layout.ofCounts ? reader.count(row, column) : reader.number(row, column),
      );
      if (totals && !totals.isData(row, numbers)) continue;
      const label = group ? reader.label(row, group) : '';
      let found = groups.get(label);
      if (!found) {
        found = { line: row.line, collector: layout.collector() };
        groups.set(label, found);
      }
      found.collector.add(row, numbers, columns, arm ? reader.label(row, arm) : '');
    }
  }
  totals?.finish();
  if (file.group && !file.verbatim) refuseLookalikes(groups, file.group);
  if (groups.size === 0) throw new DataMistake(header.line, 'there are no rows below the header. Add at least 2 arms.');
  return groups;
}

function instancesOf(groups: Groups, { group, mean }: DataFile): Instances {
  const columnLabels = Array.isArray(mean) && mean.length > 1 ? mean : [];
  const arms: Arm[][] = [];
  const labels: string[] = [];
  for (const [label, { line, collector }] of groups) {
    collector.finish().forEach((instance, i) => {
      const fault = armCountFault(instance.length);
      if (fault) throw new DataMistake(line, `${group ? `${group} ${show(label)}` : 'the file'} ${fault}`);
      arms.push(instance);
      labels.push([label, columnLabels[i]].filter(Boolean).join('/'));
    });
  }
  return { kind: 'listed', arms, ...(labels[0] !== '' && { labels }) };
}

export async function readInstances(
  file: DataFile,
  family: FamilyDefinition,
  files: InputFiles,
  path: Path,
): Promise<Instances> {
  const layout = layoutOf(file, family, path);
  const refuse = (reason: string) => new Mistake([...path, 'path'], `is ${show(file.path)}. ${reason}`);
  const text = await files.readText(file.path, LIMITS.dataBytes, refuse);
  try {
    return instancesOf(await readGroups(text, file, layout, path), file);
  } catch (error) {
    if (!(error instanceof DataMistake)) throw error;
    const location = files.locate(file.path);
    const nearby = relative('.', location);
    throw new InputError(`${nearby.startsWith('..') ? location : nearby}:${error.line}: ${error.message}`);
  }
}
