import { table as tabulate } from '../../jobs/table.js';
import { EXIT } from '../exit.js';
import { type CommonFlags, listIn } from '../flags.js';
import { say } from '../terminal.js';

type Flags = CommonFlags & { folder: string } & Partial<Record<'value' | 'rows' | 'columns' | 'format' | 'of', string>>;

export default async function table(flags: Flags): Promise<number> {
  const [rows, columns] = [flags.rows, flags.columns].map((text) => (text === undefined ? text : listIn(text)));
  const { text, notes } = await tabulate(flags.folder, { ...flags, rows, columns });
  process.stdout.write(text);
  say(flags.quiet, notes);
  return EXIT.done;
}
