/** A line of a table as its CSV file spells it. An empty cell is the empty string. */
export type Line = Record<string, string>;

export interface Tables {
  regret?: Line[];
  pac?: Line[];
}

export interface OutputFile {
  name: string;
  content: string | Uint8Array;
}
