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

/** The text from `firstLine` on, in pieces of whole lines of about `size` characters, without their last line break. */
function* pieces(text: string, firstLine: number, size: number): Generator<string> {
  for (let start = offsetOfLine(text, firstLine); start < text.length; ) {
    const lineBreak = text.indexOf('\n', start + size - 1);
    const end = lineBreak < 0 ? text.length : lineBreak;
    yield text.slice(start, end);
    start = end + 1;
  }
}

const rowOf = (cells: string[], line: number): Row => ({ cells: cells.map((cell) => cell.trim()), line });

/** Without quotes a record is a line, and splitting it is several times faster than parsing it. */
async function* plainBatches(text: string, delimiter: string, firstLine: number, chunk: number): AsyncGenerator<Row[]> {
  let line = firstLine;
  for (const piece of pieces(text, firstLine, chunk)) {
    yield piece.split('\n').map((record) => rowOf(record.split(delimiter), line++));
  }
}

async function* quotedBatches(
  text: string,
  delimiter: string,
  firstLine: number,
  chunk: number,
): AsyncGenerator<Row[]> {
  const { parse } = await import('fast-csv');
  const rows: Row[] = [];
  let line = firstLine;
  const parser = parse<string[], string[]>({ delimiter }).transform((cells: string[]) => {
    rows.push(rowOf(cells, line));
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
  for (const piece of pieces(text, firstLine, chunk)) {
    const failed = await new Promise((done) => parser.write(`${piece}\n`, done));
    if (failed && chunk === 1) throw badQuote();
    // The parser does not say where in the chunk it failed, so go over that a line at a time.
    if (failed) return yield* quotedBatches(text, delimiter, line, 1);
    unfinished = rows.length ? 0 : unfinished + piece.length + 1;
    if (unfinished > (chunk === 1 ? CHUNK / 4 : LONGEST_RECORD)) throw badQuote();
    if (rows.length) yield rows.splice(0);
  }
  if (offsetOfLine(text, line) < text.length) throw badQuote();
}

/** The records from `firstLine` on, blank ones included, in batches of whole lines of about `chunk` characters. */
export const rowBatches = (text: string, delimiter: string, firstLine: number, chunk = CHUNK): AsyncGenerator<Row[]> =>
  (text.includes('"') ? quotedBatches : plainBatches)(text, delimiter, firstLine, chunk);
