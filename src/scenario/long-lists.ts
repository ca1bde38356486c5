// The YAML parser spends about a kilobyte on each number of a list, so long ones are read apart from the rest.
import { parsePlainJson } from './json.js';

const NUMBER_LIST = /\[[-+.,\deE \n\t]*\]/g;
const LONG = 4096;

/** The long bracketed lists of numbers by their offsets, and the text with spaces in place of their items. */
export function liftLongLists(text: string): { lists: Map<number, unknown>; rest: string } {
  const lists = new Map<number, unknown>();
  const rest = text.replace(NUMBER_LIST, (list, offset) => {
    const numbers = list.length > LONG && parsePlainJson(list);
    if (!numbers) return list;
    lists.set(offset, numbers);
    return `[${' '.repeat(list.length - 2)}]`;
  });
  return { lists, rest };
}

/** Where an item begins, in the list of numbers that opens at `start`. */
export function offsetOfItem(text: string, start: number, index: number): number {
  let offset = start;
  for (let i = 0; i < index; i++) offset = text.indexOf(',', offset + 1);
  return offset + text.slice(offset).search(/[-\d]/);
}
