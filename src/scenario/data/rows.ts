import { parse } from 'fast-csv';
import { InputError } from '../../errors.js';

/** A record of a CSV file, and the line on which it starts. */
export interface Row {
  cells: string[];
  line: number;
}

/** Bad data on a line of a file whose name the caller adds. */
export class DataMistake extends InputError {
  constructor(
    readonly line: number,
    complaint: string,
  ) {
    super(complaint);
  }
}

const CHUNK = 1 << 16;
/** The parser rereads an unfinished record with each chunk, so an open quote must not run to the end of a big file. */
const LONGEST_RECORD = 1 << 20;

function offsetOfLine(text: string, line: number): number {
  let offset = 0;
  for (let i = 1; i < line; i++) offset = text.indexOf('\n', offset) + 1 || text.length;
  return offset;
}

const lineBreaksIn = (cell: string): number => (cell.includes('\n') ? cell.split('\n').length - 1 : 0);

/** The records from `firstLine` on, blank ones included, in batches of whole lines of about `chunk` characters. */
export async function* rowBatches(
  text: string,
  delimiter: string,
  firstLine: number,
  chunk = CHUNK,
): AsyncGenerator<Row[]> {
  const rows: Row[] = [];
  let line = firstLine;
  const parser = parse<string[], string[]>({ delimiter }).transform((cells: string[]) => {
    rows.push({ cells: cells.map((cell) => cell.trim()), line });
    line += cells.reduce((count, cell) => count + lineBreaksIn(cell), 1);
    return null as never;
  });
  // Errors arrive through the callback of `write`.
  parser.on('error', () => {});
  const badQuote = () =>
    new DataMistake(
      line,
      'a quoted cell does not end where it should. Close the quote, and write a quote inside it as "".',
    );
  let unfinished = 0;
  for (let start = offsetOfLine(text, firstLine); start < text.length; ) {
    const end = text.indexOf('\n', start + chunk - 1) + 1 || text.length;
    const piece = text.slice(start, end);
    const failed = await new Promise((done) => parser.write(piece.endsWith('\n') ? piece : `${piece}\n`, done));
    if (failed && chunk === 1) throw badQuote();
    // The parser does not say where in the chunk it failed, so go over that a line at a time.
    if (failed) return yield* rowBatches(text, delimiter, line, 1);
    unfinished = rows.length ? 0 : unfinished + piece.length;
    if (unfinished > (chunk === 1 ? CHUNK / 4 : LONGEST_RECORD)) throw badQuote();
    if (rows.length) yield rows.splice(0);
    start = end;
  }
  if (offsetOfLine(text, line) < text.length) throw badQuote();
}
