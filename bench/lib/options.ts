export interface Options {
  /** Measured runs of each thing, after one that warms it up. */
  rounds: number;
  seed: string;
  /** Keeps only the jobs, ways or inputs whose names match. */
  only: RegExp;
  /** A folder of real notebooks for the comparison with the peers. */
  notebooks?: string;
}
