import { readdirSync } from 'node:fs';

/** The id of the process that holds a ledger's lock, if any does. */
export function holderOf(ledger) {
  try {
    return Number.parseInt(readdirSync(`${ledger}.lock`)[0], 10) || undefined;
  } catch {
    return undefined;
  }
}
