/** An option of a family or an algorithm, as plain data, so that workers need no schema library. */
export interface OptionSpec {
  about: string;
  default?: number | string;
  /** The option is one of these words. Without them it is a number above 0. */
  choices?: readonly string[];
  integer?: boolean;
}

export type OptionSpecs = Readonly<Record<string, OptionSpec>>;

export type Options = Readonly<Record<string, unknown>>;

export function withDefaults(specs: OptionSpecs | undefined, given: Options): Options {
  const defaults = Object.entries(specs ?? {}).filter(([, spec]) => spec.default !== undefined);
  return { ...Object.fromEntries(defaults.map(([name, spec]) => [name, spec.default])), ...given };
}
