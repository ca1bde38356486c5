/** A line of a table as its CSV file spells it. An empty cell is the empty string. */
export type Line = Record<string, string>;

export const GOALS = ['regret', 'pac'] as const;

export interface Tables {
  regret?: Line[];
  pac?: Line[];
  /** With `per_arm`: a line for each arm of each row. */
  regretArms?: Line[];
  pacArms?: Line[];
}

export interface OutputFile {
  name: string;
  content: string | Uint8Array;
}
