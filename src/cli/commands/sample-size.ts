import { InputError } from '../../errors.js';
import { rowAt, rowCount } from '../../experiment/experiment.js';
import { sampleSizeOf } from '../../jobs/sample-size.js';
import { EXIT } from '../exit.js';
import { type FamilyFlags, resolveFlags, splitSigma } from '../flag-scenario.js';
import { listIn } from '../flags.js';
import { type Printer, printTable } from '../print-table.js';

interface Flags extends FamilyFlags {
  arms: string;
  epsilon: string;
  delta: string;
  best?: string;
}

const MAIN = ['k', 'epsilon', 'delta', 'sufficient_pulls_per_arm', 'naive_pulls_per_arm', 'sufficient_constant'];

export default async function sampleSize(flags: Flags): Promise<number> {
  if (!/^(bernoulli|gaussian)$/i.test(flags.family ?? 'bernoulli')) {
    throw new InputError(
      `--family is ${JSON.stringify(flags.family)}; the worst instance is known for bernoulli and gaussian.`,
    );
  }
  const reaches = (epsilon: string) => Number(flags.best) >= 0 && Number(flags.best) <= Number(epsilon);
  const tooWide = flags.best && flags.family?.toLowerCase() !== 'gaussian' && listIn(flags.epsilon).find(reaches);
  if (tooWide)
    throw new InputError(`--best is ${flags.best}, so no arm can be over ε = ${tooWide} behind. Lower --epsilon.`);
  const [ofFamily, ofAlgorithm] = splitSigma(flags);
  const { experiment } = await resolveFlags({
    instances: [{ ...ofFamily, one_best: { arms: listIn(flags.arms), gap: 'worst', best: flags.best } }],
    pac: {
      algorithms: [{ name: 'naive', ...ofAlgorithm }],
      epsilon: listIn(flags.epsilon),
      delta: listIn(flags.delta),
    },
  });
  let printer: Printer | undefined;
  for (let index = 0; index < rowCount(experiment); index++) {
    const size = sampleSizeOf(rowAt(experiment, index));
    printer ??= printTable(Object.keys(size), rowCount(experiment), MAIN);
    await printer.write(Object.values(size));
  }
  await printer?.end();
  return EXIT.done;
}
