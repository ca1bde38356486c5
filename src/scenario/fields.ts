// The pieces of the schema. The message of each finishes the sentence "it must be …", which check.ts begins.
import * as z from 'zod/mini';
import type { OptionSpec, OptionSpecs } from '../options.js';
import { LIMITS, showLimit } from './limits.js';
import { listOf, suggestion, unknownKey } from './mistake.js';
import { parseNumber } from './numeric-text.js';

/** `In` is what a TypeScript caller may write, and `Out` what the check makes of it. */
export type Field<Out = unknown, In = Out> = z.ZodMiniType<Out, In>;

type Shape = Record<string, Field>;

/** A field that is first converted from the way that flags and YAML spell it. */
const converted = <T>(convert: (value: unknown) => unknown, field: Field<T>) =>
  z.pipe(z.transform(convert), field as Field<T, unknown>) as Field as Field<T>;

const asNumber = (value: unknown): unknown => (typeof value === 'string' ? (parseNumber(value) ?? value) : value);

export const number = (...checks: z.core.$ZodCheck<number>[]): Field<number> =>
  converted(asNumber, z.number('a finite number, written like 0.5, 10000 or 1e-6.').check(...checks));

export const anyNumber = number();

export const positive = number(z.gt(0, 'above 0.'));

export function between0And1(hint: string): Field<number> {
  const rule = `above 0 and below 1. ${hint}`;
  return number(z.gt(0, rule), z.lt(1, rule));
}

export function whole(least: number, limit?: number): Field<number> {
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

export const choice = <const T extends string>(words: readonly T[]): Field<T> =>
  converted<T>((value) => spelling(value, words), z.enum(words, { error: ({ input }) => choiceRule(input, words) }));

const keysOf = (shape: Shape) => ({
  error: (issue: z.core.$ZodRawIssue) =>
    issue.code === 'unrecognized_keys'
      ? unknownKey(issue.keys[0], Object.keys(shape))
      : `a mapping, with keys among ${listOf(Object.keys(shape), 'and')}.`,
});

export const mapping = <S extends Shape>(shape: S) => z.strictObject(shape, keysOf(shape));

/** Its other keys are options, which are checked once it is known whose they are. */
export const openMapping = <S extends Shape>(shape: S) => z.looseObject(shape, keysOf(shape));

export const list = <Out, In>(item: Field<Out, In>): Field<readonly Out[], readonly In[]> =>
  z.array(item, 'a list.').check(z.minLength(1, 'a list of at least one.'));

export const oneOrMany = <Out, In>(item: Field<Out, In>) => z.union([item, list(item)]);

export const described = <F extends Field>(field: F, about: string): F => field.check(z.describe(about));

/** A union of converted fields would otherwise count as optional in the JSON Schema. */
export const required = <F extends Field>(field: F, about: string) => described(z.nonoptional(field), about);

export const optional = <F extends Field>(field: F, about: string) => described(z.optional(field), about);

export const defaulted = <F extends Field>(field: F, value: z.core.util.NoUndefined<z.output<F>>, about: string) =>
  described(z._default(field, value), `${about} Default: ${value}.`);

export const range = (value: Field<number>, most: number) =>
  mapping({
    from: required(value, 'The first value.'),
    to: required(value, 'The last value.'),
    count: required(whole(2, most), 'How many values, both ends included.'),
    scale: defaulted(choice(['linear', 'log']), 'linear', 'Equal steps or equal ratios.'),
  });

export const sweep = <const Word extends string = never>(value: Field<number>, word?: Word) =>
  z.union(
    [value, list(value), range(value, LIMITS.rows), ...(word ? [z.literal(word) as Field<Word>] : [])],
    word && `It may also be ${word}.`,
  );

function optionField({ about, choices, integer, above, below, default: value }: OptionSpec): Field {
  const checks = [
    ...(integer ? [z.refine<number>(Number.isInteger, 'a whole number.'), z.meta({ type: 'integer' })] : []),
    ...(above === undefined ? [] : [z.gt(above, `above ${above}.`)]),
    ...(below === undefined ? [] : [z.lt(below, `below ${below}.`)]),
  ];
  const byType: Record<string, Field> = { boolean: flag, string: text };
  const field: Field = choices ? choice(choices) : (byType[typeof value] ?? number(...checks));
  return value === undefined ? optional(field, about) : defaulted(field, value, about);
}

export const optionFields = (specs: OptionSpecs = {}): Shape =>
  Object.fromEntries(Object.entries(specs).map(([name, spec]) => [name, optionField(spec)]));
