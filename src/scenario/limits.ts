import { counted, Mistake, type Path } from './mistake.js';

export const LIMITS = {
  arms: 1e6,
  replicates: 1e12,
  instances: 1e8,
  rows: 1e6,
  lines: 1e7,
  aliases: 1e6,
  scenarioBytes: 10e6,
  dataBytes: 256e6,
} as const;

/** A limit as the manual writes it: 1e6. */
export const showLimit = (limit: number): string => limit.toExponential().replace('+', '');

/** What is wrong with an instance of this many arms, if anything. */
export function armCountFault(count: number): string | undefined {
  if (count < 2) return `has ${counted(count, 'arm')}; an instance needs at least 2.`;
  if (count > LIMITS.arms) return `has ${count} arms; the limit is ${showLimit(LIMITS.arms)}.`;
}

export function checkArmCount(count: number, path: Path): void {
  const fault = armCountFault(count);
  if (fault) throw new Mistake(path, fault);
}
