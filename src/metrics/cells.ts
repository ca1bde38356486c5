import { clamp } from '../math/logs.js';

/** `null` is an empty cell. */
export type Cell = number | string | boolean | null;

/** A number too small for a double, spelt out. */
export type Tiny = `${number}e${bigint}`;

/** x·e^logUnit */
export type Deep = [x: number, logUnit: number];

export const logOf = ([x, logUnit]: Deep): number => Math.log(x) + logUnit;

/** Logarithms and their units leave noise in the last digits. */
export const tidy = (x: number, digits = 14): number => (Number.isInteger(x) ? x : Number(x.toPrecision(digits)));

/** The value, with its digits kept at any depth. */
export function spelt([x, logUnit]: Deep): number | Tiny {
  if (logUnit === 0 || x === 0) return x;
  if (logUnit === -Infinity) return 0;
  const log = Math.log(x) + logUnit;
  if (Math.abs(log) < 706) return tidy(Math.abs(logUnit) < 700 ? x * Math.exp(logUnit) : Math.exp(log));
  if (log === Infinity) return 'Infinity' as Tiny;
  const exponent = Math.floor(log / Math.LN10);
  const [digits, carry] = Math.exp(log - exponent * Math.LN10)
    .toExponential(clamp(Math.floor(15 - Math.log10(Math.abs(log))), 1, 9))
    .split('e');
  return `${Number(digits)}e${BigInt(exponent + Number(carry))}`;
}

export function log10Of(value: Deep): number | null {
  const log = logOf(value) / Math.LN10;
  return Number.isFinite(log) ? tidy(log, Math.abs(log) < 1e6 ? 14 : 17) : null;
}
