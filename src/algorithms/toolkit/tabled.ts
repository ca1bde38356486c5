const LONGEST = 1 << 20;

/** A function of a whole number, such as a threshold by time, that is worked out once for all replicates. */
export class Tabled {
  private values = new Float64Array(64);

  constructor(private readonly f: (n: number) => number) {}

  at(n: number): number {
    const value = n < this.values.length ? this.values[n] : 0;
    // The plus tells V8 that both branches are numbers, so that it boxes neither.
    return value !== 0 ? value : +this.enter(n);
  }

  private enter(n: number): number {
    const value = this.f(n);
    if (n >= LONGEST) return value;
    if (n >= this.values.length) {
      const longer = new Float64Array(Math.min(2 * n, LONGEST));
      longer.set(this.values);
      this.values = longer;
    }
    this.values[n] = value;
    return value;
  }
}
