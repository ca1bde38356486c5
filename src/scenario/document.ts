import {
  type Document,
  isAlias,
  isCollection,
  isMap,
  isNode,
  isPair,
  isScalar,
  isSeq,
  LineCounter,
  type Node,
  parseDocument,
  visit,
  type YAMLError,
} from 'yaml';
import { InputError, messageOf } from '../errors.js';
import { LIMITS } from './limits.js';
import type { Path } from './mistake.js';

/** A scenario file's content, and the line that each part of it came from. */
export interface ScenarioDocument {
  value: unknown;
  lineOf(path: Path): number;
}

/** Keys that hold names, which YAML would turn from 007 into 7 and from 1.10 into 1.1. */
const TEXT_KEYS = new Set<unknown>([
  'seed',
  'name',
  'label',
  'path',
  'mean',
  'successes',
  'trials',
  'arm',
  'reward',
  'group',
]);

const ADVICE: Partial<Record<YAMLError['code'], string>> = {
  DUPLICATE_KEY: 'this key is given twice. Remove one of them.',
  TAB_AS_INDENT: 'YAML cannot be indented with tabs. Use spaces.',
  MULTIPLE_DOCS: 'a second document starts here. Keep one scenario in a file.',
};

function keepAsTyped(node: unknown): void {
  for (const item of isSeq(node) ? node.items : [node]) {
    if (isScalar(item) && typeof item.value === 'number' && Number.isFinite(item.value)) item.value = item.source;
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
function offsetOf(document: Document, path: Path): number {
  let node: unknown = document.contents;
  let offset = document.contents?.range?.[0] ?? 0;
  for (const key of path) {
    if (isAlias(node)) node = node.resolve(document);
    const pair = isMap(node) ? node.items.find((item) => String(item.key) === key) : undefined;
    const start = pair ? pair.key : isSeq(node) ? node.items[key as number] : undefined;
    offset = (start as Node | undefined)?.range?.[0] ?? offset;
    node = pair ? pair.value : start;
  }
  return offset;
}

/** Reads YAML, and so JSON too. */
export function parseScenario(text: string, file: string): ScenarioDocument {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, {
    lineCounter,
    merge: true,
    prettyErrors: false,
    stringKeys: true,
    logLevel: 'error',
  });
  const refuse = (offset: number, complaint: string) =>
    new InputError(`${file}:${lineCounter.linePos(offset).line}: ${complaint}`);
  const [error] = document.errors;
  if (error) {
    const near = text
      .slice(error.pos[0], error.pos[0] + 40)
      .split('\n')[0]
      .trim();
    const advice = ADVICE[error.code] ?? `${error.message}. Check the indentation, brackets and quotes.`;
    throw refuse(error.pos[0], `${near ? `at ${JSON.stringify(near)}, ` : ''}${advice}`);
  }
  if (text.length + aliasedSize(document.contents, new Map()) > LIMITS.scenarioBytes) {
    throw refuse(
      0,
      `with its aliases expanded, the file passes the limit of ${LIMITS.scenarioBytes / 1e6} MB. Use fewer of them.`,
    );
  }
  const anchors = new Set<unknown>();
  visit(document, {
    Value: (_, { anchor }) => void anchors.add(anchor),
    Alias(_, { source, range }) {
      if (!anchors.has(source))
        throw refuse(range?.[0] ?? 0, `*${source} has no anchor. Put &${source} above it, or quote it.`);
    },
    Pair(_, { key, value }) {
      if (isScalar(key) && TEXT_KEYS.has(key.value)) keepAsTyped(value);
    },
  });
  try {
    return {
      value: document.toJS({ maxAliasCount: -1 }),
      lineOf: (path) => lineCounter.linePos(offsetOf(document, path)).line,
    };
  } catch (error) {
    throw refuse(0, messageOf(error));
  }
}
