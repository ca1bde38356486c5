import { plot as redraw } from '../../jobs/plot.js';
import type { Choices } from '../../report/figures/index.js';
import { EXIT } from '../exit.js';
import { say } from '../terminal.js';

export default async function plot(flags: Choices & { folder: string; quiet?: boolean }): Promise<number> {
  const { path, written, notes } = await redraw(flags.folder, flags);
  say(flags.quiet, [...notes, `Wrote ${written.join(', ')} to ${path}.`]);
  return EXIT.done;
}
