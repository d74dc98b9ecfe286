/** Whether agents can reach the tools through WebMCP, and if not, why. */
export type WebMCPStatus =
  | { state: 'starting' }
  /** The browser's own WebMCP. */
  | { state: 'native' }
  /** The browser has WebMCP off, so only agents inside the page see the tools. */
  | { state: 'polyfill' }
  /** The page is neither https nor localhost. */
  | { state: 'insecure' }
  /** `reason` is the browser's own message. */
  | { state: 'refused'; reason: string };
