/** What we use of `modelContext`; the older one on `navigator` unregisters by name. */
export interface IModelContext {
  registerTool(
    tool: WebMCP.ModelContextTool,
    options: WebMCP.ModelContextRegisterToolOptions
  ): Promise<void> | void;
  unregisterTool?(name: string): void;
  waitForToolsUntil?(registered: Promise<unknown>): void;
}

/** The browser's WebMCP, or else the polyfill. An insecure origin has neither. */
export async function findModelContext(): Promise<
  { context: IModelContext; state: 'native' | 'polyfill' } | undefined
> {
  const native =
    document.modelContext ??
    (navigator as { modelContext?: IModelContext }).modelContext;
  if (native) {
    return { context: native, state: 'native' };
  }
  if (!window.isSecureContext) {
    return undefined;
  }
  const { installWebMCP } = await import(
    /* webpackChunkName: 'polyfill' */ '@w3c/webmcp-polyfill'
  );
  installWebMCP();
  return { context: document.modelContext!, state: 'polyfill' };
}
