import { plot as redraw } from '../../jobs/plot.js';
import type { XColumn } from '../../report/figures/panels.js';
import { EXIT } from '../exit.js';
import { say } from '../terminal.js';

export default async function plot(flags: { folder: string; x?: XColumn; quiet?: boolean }): Promise<number> {
  const { path, written, notes } = await redraw(flags.folder, flags.x);
  say(flags.quiet, [...notes, `Wrote ${written.join(', ')} to ${path}.`]);
  return EXIT.done;
}
