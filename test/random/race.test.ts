import { expect, test } from 'vitest';
import { logNormalCdf } from '../../src/math/normal.js';
import { raceNormal } from '../../src/random/normal-race.js';
import { expectFit, expectFrequency, seeded } from '../statistics.js';
import { normalLaw } from './support.js';

const [MEAN, SPREAD, COUNT, ROUNDS] = [5, 3, 1021, 400];

test.each([-Infinity, -1, 0.3, 2.9])('the draws that pass a floor at z = %d are the normal law’s own', (z) => {
  const floor = MEAN + SPREAD * z;
  const race = {
    values: new Float64Array(1024),
    floors: new Float64Array(1024).fill(floor),
    contenders: new Int32Array(1025),
  };
  const [random, winners] = [seeded('race', `${z}`), []];
  for (let round = 0; round < ROUNDS; round++) {
    const contenders = race.contenders.subarray(0, raceNormal(random, race, COUNT, MEAN, SPREAD));
    expect(Math.max(...contenders)).toBeLessThan(COUNT);
    for (const i of contenders) if (race.values[i] >= floor) winners.push(race.values[i]);
  }
  const logMass = z === -Infinity ? 0 : logNormalCdf(-z);
  if (logMass === 0) expect(winners).toHaveLength(COUNT * ROUNDS);
  else expectFrequency(winners.length, COUNT * ROUNDS, Math.exp(logMass));
  const logAtLeast = (x) => normalLaw(MEAN, SPREAD).logAtLeast(x) - logMass;
  expectFit(winners, { logAtLeast, logAtMost: (x) => Math.log(-Math.expm1(logAtLeast(x))) });
});
