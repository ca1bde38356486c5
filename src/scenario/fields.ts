// The pieces of the schema. The message of each finishes the sentence "it must be …", which check.ts begins.
import * as z from 'zod/mini';
import type { OptionSpec, OptionSpecs } from '../options.js';
import { LIMITS, showLimit } from './limits.js';
import { listOf, suggestion, unknownKey } from './mistake.js';
import { parseNumber } from './numeric-text.js';

export type Field = z.ZodMiniType;

type Shape = Record<string, Field>;

/** A field that is first converted from the way that flags and YAML spell it. */
const converted = (convert: (value: unknown) => unknown, field: Field): Field => z.pipe(z.transform(convert), field);

const asNumber = (value: unknown): unknown => (typeof value === 'string' ? (parseNumber(value) ?? value) : value);

export const number = (...checks: z.core.$ZodCheck<number>[]): Field =>
  converted(asNumber, z.number('a finite number, written like 0.5, 10000 or 1e-6.').check(...checks));

export const anyNumber = number();

export const positive = number(z.gt(0, 'above 0.'));

export function between0And1(hint: string): Field {
  const rule = `above 0 and below 1. ${hint}`;
  return number(z.gt(0, rule), z.lt(1, rule));
}

export function whole(least: number, limit?: number): Field {
  const rule = `a whole number, at least ${least}.`;
  return number(
    // z.int() stops at 2^53, which a budget for many arms may pass.
    z.refine(Number.isInteger, rule),
    z.meta({ type: 'integer' }),
    z.gte(least, rule),
    ...(limit ? [z.lte(limit, `at most ${showLimit(limit)}, which is the limit.`)] : []),
  );
}

/** Names such as 2024 may arrive as numbers. */
export const text = converted(
  (value) => (typeof value === 'number' && Number.isFinite(value) ? String(value) : value),
  z.string('text.').check(
    z.refine((value) => value.trim() !== '', 'text that is not blank.'),
    z.refine((value) => !value.includes('\uFFFD'), 'readable text. Save the file as UTF-8.'),
  ),
);

export const flag = converted((value) => {
  if (typeof value !== 'string') return value;
  return /^(true|yes|on)$/i.test(value) || (/^(false|no|off)$/i.test(value) ? false : value);
}, z.boolean('true or false.'));

export const choiceRule = (given: unknown, words: readonly string[]): string =>
  `${listOf(words)}.${typeof given === 'string' ? suggestion(given, words) : ''}`;

/** The one of `words` that `given` spells, in any letter case. Failing that, `given` itself. */
export function spelling(given: unknown, words: readonly string[]): unknown {
  if (typeof given !== 'string' || words.includes(given)) return given;
  return words.find((word) => word.toLowerCase() === given.trim().toLowerCase()) ?? given;
}

export const choice = (words: readonly string[]): Field =>
  converted((value) => spelling(value, words), z.enum(words, { error: ({ input }) => choiceRule(input, words) }));

export function mapping(shape: Shape, build: typeof z.strictObject | typeof z.looseObject = z.strictObject): Field {
  const keys = Object.keys(shape);
  return build(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? unknownKey(issue.keys[0], keys)
        : `a mapping, with keys among ${listOf(keys, 'and')}.`,
  });
}

export const list = (item: Field): Field => z.array(item, 'a list.').check(z.minLength(1, 'a list of at least one.'));

export const oneOrMany = (item: Field): Field => z.union([item, list(item)]);

export const described = (field: Field, about: string): Field => field.check(z.describe(about));

/** A union of converted fields would otherwise count as optional in the JSON Schema. */
export const required = (field: Field, about: string): Field => described(z.nonoptional(field), about);

export const optional = (field: Field, about: string): Field => described(z.optional(field), about);

export const defaulted = (field: Field, value: unknown, about: string): Field =>
  described(z._default(field, value), `${about} Default: ${value}.`);

export const range = (value: Field, most: number): Field =>
  mapping({
    from: required(value, 'The first value.'),
    to: required(value, 'The last value.'),
    count: required(whole(2, most), 'How many values, both ends included.'),
    scale: defaulted(choice(['linear', 'log']), 'linear', 'Equal steps or equal ratios.'),
  });

export const sweep = (value: Field, word?: string): Field =>
  z.union(
    [value, list(value), range(value, LIMITS.rows), ...(word ? [z.literal(word)] : [])],
    word && `It may also be ${word}.`,
  );

function optionField({ about, choices, integer, default: value }: OptionSpec): Field {
  const field = choices ? choice(choices) : integer ? whole(1) : positive;
  return value === undefined ? optional(field, about) : defaulted(field, value, about);
}

export const optionFields = (specs: OptionSpecs = {}): Shape =>
  Object.fromEntries(Object.entries(specs).map(([name, spec]) => [name, optionField(spec)]));
