import { expect, test } from 'vitest';
import { textOf } from './support.js';

/** Knows the forms that the lock file has: `>=A.B`, `^A.B` and `A.*`, joined by `||`. */
const admits = (range, [major, minor]) =>
  range.split('||').some((part) => {
    const [least, leastMinor = 0] = part.match(/\d+/g).map(Number);
    return major === least ? minor >= leastMinor : major > least && part.includes('>=');
  });

test('engines admits only versions of Node that have zlib.crc32 and that every dependency supports', () => {
  const { node } = JSON.parse(textOf('package.json')).engines;
  const packages = Object.values(JSON.parse(textOf('package-lock.json')).packages).filter(({ dev }) => !dev);
  const needs = ['^20.15 || >=22.2', ...packages.flatMap(({ engines }) => engines?.node ?? [])];
  const versions = Array.from({ length: 300 }, (_, i) => [18 + Math.floor(i / 30), i % 30]);
  const admitted = versions.filter((version) => admits(node, version));
  expect(admitted).toContainEqual([20, 19]);
  expect(admitted.filter((version) => needs.some((range) => !admits(range, version)))).toEqual([]);
});
