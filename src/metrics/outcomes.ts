import { instanceCount } from '../experiment/experiment.js';
import { toJson } from '../json.js';
import { joinListings, type Listing, type Metric, type Outcome, type Tally } from './metric.js';

declare module './metric.js' {
  interface Summary {
    outcomes?: Listing;
  }
}

const withoutTables = (tally: Tally): Tally => ({ ...tally, arms: undefined, replicates: undefined });

/** The outcome of each of the user's instances, for its line in the per-instance table. */
export const outcomes = {
  name: 'outcomes',
  applies: ({ experiment }) => experiment.perInstance,
  summarise: (all, { source }): Listing => ({
    listing: all
      .filter(({ facts }) => facts.number < instanceCount(source))
      .map(({ tally, plain, ...rest }: Outcome) =>
        toJson({ ...rest, tally: withoutTables(tally), plain: plain && withoutTables(plain) }),
      ),
  }),
  merge: joinListings,
} as const satisfies Metric;
