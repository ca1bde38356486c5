#!/usr/bin/env node
import yargs from 'yargs';
import { codeOf, InputError, messageOf } from '../errors.js';
import { VERSION } from '../version.js';
import { EXIT } from './exit.js';
import { type CommonFlags, threadsOf } from './flags.js';
import { COMMANDS } from './usage.js';

// A reader such as `head` may leave before the table ends.
process.stdout.on('error', (error) => {
  if (codeOf(error) !== 'EPIPE') console.error(`bestarm: could not write the output: ${error.message}`);
  process.exit(codeOf(error) === 'EPIPE' ? EXIT.done : EXIT.failed);
});

const parser = yargs(process.argv.slice(2))
  .scriptName('bestarm')
  .usage('$0 <command>\n\nMonte Carlo tables of simple regret and PAC failure rate, right in the far tail.')
  .detectLocale(false)
  .version(VERSION)
  .alias('h', 'help')
  // Values stay text, for the scenario's own checks to judge. They may start with a minus sign.
  .parserConfiguration({
    'nargs-eats-options': true,
    'parse-numbers': false,
    'parse-positional-numbers': false,
    'camel-case-expansion': false,
    'dot-notation': false,
  })
  .strict()
  .demandCommand(1, 'Name a command')
  .recommendCommands()
  .wrap(Math.min(process.stdout.columns || 100, 110))
  .fail((message, error) => {
    if (error && error.name !== 'YError') throw error;
    throw new InputError(`${message.replace(/(?<![?.])$/, '.')} See bestarm --help, or bestarm COMMAND --help.`);
  });

for (const { usage, about, positional, options, examples, simulates } of COMMANDS) {
  const name = usage.split(' ')[0];
  parser.command(
    usage,
    about,
    (command) => {
      if (positional) command.positional(positional[0], { type: 'string', describe: positional[1] });
      return command.options(options).example(examples.map((example) => [`$0 ${name} ${example}`]));
    },
    async (flags) => {
      const repeated = Object.keys(options).find((flag) => Array.isArray(flags[flag]) && !options[flag].array);
      if (repeated) throw new InputError(`--${repeated} is given twice. Give it once; a list is written as 1,2,3.`);
      const pool = simulates
        ? new (await import('../coordinator/pool.js')).Pool(threadsOf(flags as CommonFlags))
        : undefined;
      try {
        const command = await import(`./commands/${name}.js`);
        process.exitCode = await command.default(flags, pool);
      } finally {
        await pool?.close();
      }
    },
  );
}

try {
  await parser.parseAsync();
} catch (error) {
  const interrupted = error instanceof Error && error.name === 'AbortError';
  console.error(`bestarm: ${messageOf((interrupted && error.cause) || error)}`);
  process.exitCode = interrupted ? EXIT.interrupted : error instanceof InputError ? EXIT.badInput : EXIT.failed;
}
