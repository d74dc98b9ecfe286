import { ToolError } from './errors';

const MB = 1_000_000;

/** The limits on what a call takes and gives. docs/limits.md describes each. */
export const LIMITS = {
  argumentBytes: 10 * MB,
  cellsPerCall: 10_000,
  documentBytes: 256 * MB,
  walkEntries: 20_000,
  searchFileBytes: 32 * MB,
  callsInFlight: 200,
  keptOutputCharacters: 10 * MB,
  keptOutputs: 10_000,
  shownOutputCharacters: 4 * MB,
  shownOutputLines: 150_000,
  figureSeconds: 8,
  imagesPerCall: 4,
  imageSide: 1568,
  settledCalls: 50,
  loggedCalls: 200,
  proposalMinutes: 10,
  reasonCharacters: 500
} as const;

export function megabytes(bytes: number): string {
  return `${Math.round(bytes / MB)} MB`;
}

export function assertFewCells(count: number): void {
  if (count > LIMITS.cellsPerCall) {
    throw new ToolError(
      'TOO_LARGE',
      `A call can name at most ${LIMITS.cellsPerCall} cells. Split it up.`
    );
  }
}
