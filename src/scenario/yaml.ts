import {
  type Alias,
  type Document,
  isAlias,
  isCollection,
  isMap,
  isNode,
  isPair,
  isScalar,
  isSeq,
  type Node,
  parseDocument,
  type Scalar,
  visit,
} from 'yaml';
import { InputError, messageOf } from '../errors.js';
import { LIMITS } from './limits.js';
import { liftLongLists, offsetOfItem } from './long-lists.js';
import type { Path } from './mistake.js';
import { TEXT_KEYS } from './text-keys.js';

/** A scenario file's content, and the line that each part of it came from. */
export interface ScenarioDocument {
  value: unknown;
  lineOf(path: Path): number;
}

/** `[0,5, 0,4]` is valid YAML, and seldom the four numbers that it says. */
const SPLIT_NUMBER = /(?:^\[ *|, +)(-?\d+,\d+)(?=, | *\]$)/;
const SPLIT_FIX = 'For one, write it like 0.5 or 10500; for two, put a space after the comma.';

const isNumber = (node: unknown): node is Scalar => isScalar(node) && Number.isFinite(node.value);

function keepAsTyped(node: unknown): void {
  for (const item of isSeq(node) ? node.items : [node]) {
    if (isNumber(item)) item.value = item.source;
    if (isMap(item)) for (const end of ['from', 'to']) keepAsTyped(item.get(end, true));
  }
}

/** How many characters the aliases in `node` stand for. `sizes` holds the expanded size of each anchor so far. */
function aliasedSize(node: unknown, sizes: Map<string, number>): number {
  if (isAlias(node)) return sizes.get(node.source) ?? 0;
  if (isPair(node)) return aliasedSize(node.key, sizes) + aliasedSize(node.value, sizes);
  if (!isNode(node)) return 0;
  // An alias inside its own anchor never ends.
  if (node.anchor) sizes.set(node.anchor, Infinity);
  const added = isCollection(node)
    ? (node.items as unknown[]).reduce<number>((size, item) => size + aliasedSize(item, sizes), 0)
    : 0;
  if (node.anchor && node.range) sizes.set(node.anchor, node.range[1] - node.range[0] + added);
  return added;
}

/** Where the deepest part of `path` that the file holds begins. */
function offsetOf(document: Document, path: Path, text: string): number {
  let node: unknown = document.contents;
  let offset = document.contents?.range?.[0] ?? 0;
  for (const key of path) {
    if (isAlias(node)) node = node.resolve(document);
    // Only a lifted list has a path to an item that it does not hold.
    if (isSeq(node) && node.range && node.items.length === 0) return offsetOfItem(text, node.range[0], key as number);
    const pair = isMap(node) ? node.items.find((item) => String(item.key) === key) : undefined;
    const start = pair ? pair.key : isSeq(node) ? node.items[key as number] : undefined;
    offset = (start as Node | undefined)?.range?.[0] ?? offset;
    node = pair ? pair.value : start;
  }
  return offset;
}

function lineAt(text: string, offset: number): number {
  let line = 1;
  for (let at = text.indexOf('\n'); at >= 0 && at < offset; at = text.indexOf('\n', at + 1)) line++;
  return line;
}

type Refuse = (offset: number, complaint: string) => InputError;

function linkAliases(document: Document, refuse: Refuse): void {
  const anchors = new Map<string, ReturnType<Alias['resolve']>>();
  visit(document, {
    Value: (_, node) => void (node.anchor && anchors.set(node.anchor, node)),
    Alias(_, alias) {
      const { source, range } = alias;
      const target = anchors.get(source);
      if (!target) throw refuse(range?.[0] ?? 0, `*${source} has no anchor. Put &${source} above it, or quote it.`);
      // The library would search all earlier aliases for each one.
      alias.resolve = () => target;
    },
  });
}

/** Reads YAML, and so JSON too. */
export function parseYaml(text: string, file: string, { lists, rest } = liftLongLists(text)): ScenarioDocument {
  const refuse: Refuse = (offset, complaint) => new InputError(`${file}:${lineAt(text, offset)}: ${complaint}`);
  const document = parseDocument(rest, { merge: true, prettyErrors: false, stringKeys: true, logLevel: 'error' });
  const [error] = document.errors;
  if (error) {
    const [near] = text.slice(error.pos[0], error.pos[0] + 40).split('\n');
    const reason = error.code === 'MULTIPLE_DOCS' ? 'A second document starts' : error.message;
    throw refuse(
      error.pos[0],
      `${reason}, at ${JSON.stringify(near.trim())}. Check the keys, spaces, brackets and quotes.`,
    );
  }
  if (text.length + aliasedSize(document.contents, new Map()) > LIMITS.scenarioBytes) {
    const limit = `${LIMITS.scenarioBytes / 1e6} MB`;
    throw refuse(0, `with its aliases expanded, the file passes the limit of ${limit}. Use fewer of them.`);
  }
  linkAliases(document, refuse);
  let restored = 0;
  visit(document, {
    Seq(_, node) {
      if (!node.flow || !node.range || !node.items.every(isNumber)) return;
      const [start, end] = node.range;
      const list = text.slice(start, end);
      const split = list.includes(', ') && SPLIT_NUMBER.exec(list);
      if (split) throw refuse(start + split.index, `${split[1]} could be one number or two. ${SPLIT_FIX}`);
      if (!lists.has(start)) return;
      node.toJSON = () => lists.get(start) as number[];
      restored++;
    },
    Pair(_, { key, value }) {
      if (isScalar(key) && TEXT_KEYS.has(key.value)) keepAsTyped(value);
    },
  });
  // What looked like a list was in a string or a comment.
  if (restored < lists.size) return parseYaml(text, file, { lists: new Map(), rest: text });
  try {
    const value = document.toJS({ maxAliasCount: -1 });
    return { value, lineOf: (path) => lineAt(text, offsetOf(document, path, text)) };
  } catch (error) {
    throw refuse(0, messageOf(error));
  }
}
