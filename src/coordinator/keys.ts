import { algorithmsOf, type Experiment, instanceCount, type Row } from '../experiment/experiment.js';
import type { Piece } from '../plan/piece.js';
import { digestOf } from '../random/streams.js';
import { contentOf } from '../simulate/arms.js';
import { addressOf } from '../simulate/simulator.js';

/** A row's keys in the ledger. Each covers everything that decides the values stored under it, and nothing else. */
export class RowKeys {
  readonly whole: string;
  /** For the replicates of a single instance, which a run that asks for more of them can extend. */
  readonly replicates: string;

  constructor(row: Row, engine: number) {
    const { method, pac, sizing, exact, perInstance } = row.experiment;
    const maxPulls = row.goal === 'pac' ? pac?.maxPulls : undefined;
    const play = digestOf([engine, addressOf(row), row.algorithm.module?.digest, method, maxPulls]);
    this.whole = digestOf([play, sizing, exact, perInstance]);
    this.replicates = instanceCount(row.source) === 1 ? play : this.whole;
  }

  /** `kind` may also be a piece's id, which starts with it. */
  of(kind: Piece['kind'] | string): string {
    return kind.startsWith('tally') || kind.startsWith('exact') ? this.replicates : this.whole;
  }
}

/** Shards belong together if this is the same, wherever each found its files. */
export function jobDigest(experiment: Experiment, engine: number): string {
  const { sources, regret, pac } = experiment;
  return digestOf({
    ...experiment,
    engine,
    sources: sources.map((source) => [
      source.name,
      contentOf(source),
      'labels' in source.instances && source.instances.labels,
    ]),
    regret: regret && { ...regret, algorithms: regret.algorithms.length },
    pac: pac && { ...pac, algorithms: pac.algorithms.length },
    algorithms: algorithmsOf(experiment).map((spec) => ({ ...spec, module: spec.module?.digest })),
  });
}
