import { closeSync, createReadStream, fstatSync, openSync, readSync, writeFileSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import { InputError } from '../errors.js';

// A ledger file is a header line, then a line for each record: checksum, key, value. See docs/architecture.md.
export const FORMAT = 2;
const HEADER = `bestarm ledger ${FORMAT}\n`;
const NEWLINE = 10;

const checksum = (record: string | Buffer): string => crc32(record).toString(16).padStart(8, '0');

/** Where a value lies in its file, in bytes. */
export interface Span {
  offset: number;
  length: number;
}

function readAt(descriptor: number, { offset, length }: Span): string {
  const bytes = Buffer.allocUnsafe(length);
  return bytes.toString('utf8', 0, readSync(descriptor, bytes, 0, length, offset));
}

export class LedgerFile {
  private descriptor: number | undefined;
  private size = 0;
  private unwritten: string[] = [];

  constructor(readonly path: string) {}

  private open(flags = 'r'): number {
    this.descriptor ??= openSync(this.path, flags);
    return this.descriptor;
  }

  /** The start of the header, which is all of it unless the file is new or was cut short. */
  private checkHeader(): string {
    const start = readAt(this.open(), { offset: 0, length: HEADER.length });
    if (HEADER.startsWith(start)) return start;
    // The formats frame their records alike, and no key of one is a key of the other.
    if (start === 'bestarm ledger 1\n') return HEADER;
    const fault = start.startsWith('bestarm ledger ')
      ? 'was written by a later bestarm. Upgrade'
      : 'is not a bestarm ledger. Move it';
    throw new InputError(`${this.path} ${fault}, or choose another folder with --out.`);
  }

  /** Visits each whole record. One that is torn or damaged fails its checksum, and is simply computed again. */
  async scan(visit: (key: string, span: Span) => void): Promise<void> {
    this.checkHeader();
    let rest: Buffer = Buffer.alloc(0);
    let offset = 0;
    for await (const chunk of createReadStream(this.path, { highWaterMark: 1 << 20 })) {
      const bytes = Buffer.concat([rest, chunk]);
      let start = 0;
      for (let end = bytes.indexOf(NEWLINE); end >= 0; start = end + 1, end = bytes.indexOf(NEWLINE, start)) {
        if (end < start + 9 || bytes.toString('latin1', start, start + 8) !== checksum(bytes.subarray(start + 9, end)))
          continue;
        const value = bytes.indexOf('\t', start) + 1;
        visit(bytes.toString('latin1', start + 9, value - 1), { offset: offset + value, length: end - value });
      }
      offset += start;
      rest = bytes.subarray(start);
    }
  }

  read(span: Span): string {
    this.flush();
    return readAt(this.open(), span);
  }

  openForAppending(): void {
    this.close();
    const descriptor = this.open('a+');
    const header = this.checkHeader();
    this.size = fstatSync(descriptor).size;
    const isTorn = header === HEADER && readAt(descriptor, { offset: this.size - 1, length: 1 }) !== '\n';
    this.add(isTorn ? '\n' : HEADER.slice(header.length));
  }

  private add(text: string): void {
    if (text) this.unwritten.push(text);
    this.size += text.length;
  }

  /** Keys and values are ASCII, so a character is a byte. */
  append(key: string, value: string): Span {
    const record = `${key}\t${value}`;
    this.add(`${checksum(record)} ${record}\n`);
    if (this.unwritten.length >= 256) this.flush();
    return { offset: this.size - 1 - value.length, length: value.length };
  }

  flush(): void {
    if (this.unwritten.length === 0) return;
    const text = this.unwritten.join('');
    this.unwritten = [];
    writeFileSync(this.open(), text);
  }

  close(): void {
    try {
      this.flush();
    } finally {
      if (this.descriptor !== undefined) closeSync(this.descriptor);
      this.descriptor = undefined;
    }
  }
}
