let scratch = new Float64Array(512);

/**
 * The sum of values, or of their squares, added in pairs. That is the order in which the tree of work adds its parts,
 * so where a run of replicates is cut into blocks changes no bit.
 */
export function pairwise(values: Float64Array, count: number, squared = false): number {
  if (count === 1) return squared ? values[0] * values[0] : values[0];
  if (2 * scratch.length < count) scratch = new Float64Array(count);
  const sums = scratch;
  let left = count >> 1;
  for (let i = 0; i < left; i++) {
    const a = values[2 * i];
    const b = values[2 * i + 1];
    sums[i] = squared ? a * a + b * b : a + b;
  }
  if (count & 1) sums[left++] = squared ? values[count - 1] * values[count - 1] : values[count - 1];
  for (; left > 1; left = (left + 1) >> 1) {
    for (let i = 0; i < left >> 1; i++) sums[i] = sums[2 * i] + sums[2 * i + 1];
    if (left & 1) sums[left >> 1] = sums[left - 1];
  }
  return sums[0];
}

/** Adds numbers, and arrays and records of them member by member. A member that one side lacks counts as 0. */
export function sumOf<T>(a: T, b: T): T {
  if (a === undefined || b === undefined) return a ?? b;
  if (typeof a !== 'object') return ((a as number) + (b as number)) as T;
  const sum = (Array.isArray(a) ? a.slice() : { ...a }) as T;
  for (const key in b as T) sum[key] = sumOf(sum[key], (b as T)[key]);
  return sum;
}
