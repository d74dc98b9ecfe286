/** `long` under `npm run test:all`, and `short` otherwise. */
export function lengthOf(sizes: { short: number; long: number }): number {
  return process.env.JUPYTER_WEBMCP_SLOW ? sizes.long : sizes.short;
}
