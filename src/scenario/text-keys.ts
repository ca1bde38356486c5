/** Keys that hold names, which a parser would turn from 007 into 7 and from 1.10 into 1.1. */
export const TEXT_KEYS = new Set<unknown>('seed name label path mean successes trials arm reward group'.split(' '));
