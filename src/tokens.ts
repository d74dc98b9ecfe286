import { Token } from '@lumino/coreutils';
import type { IDisposable } from '@lumino/disposable';

/**
 * Lets another extension offer a tool to agents. The tool gets the validation,
 * guardrails, pending results and size bound that the built-in ones have.
 */
export interface IWebMCPRegistry {
  /** Throws if the name is taken. Dispose of the result to remove the tool. */
  addTool(tool: IWebMCPRegistry.ITool): IDisposable;
}

export const IWebMCPRegistry = new Token<IWebMCPRegistry>(
  'jupyter-webmcp:IWebMCPRegistry',
  'A registry of the tools that agents can call in this page.'
);

// eslint-disable-next-line @typescript-eslint/no-namespace
export namespace IWebMCPRegistry {
  export interface ITool {
    name: string;
    title?: string;
    description: string;
    /** A JSON Schema of an object. Properties that it does not name are refused. */
    inputSchema?: object;
    /** A hint that is left out gets its more cautious value. */
    annotations?: {
      readOnlyHint?: boolean;
      consequentialHint?: boolean;
      untrustedContentHint?: boolean;
    };
    /** It sends code to a kernel, so the `execution` setting applies. */
    runsCode?: boolean;
    /**
     * Returns the result's fields. To fail, throw an error, with one of the
     * documented error codes as its `code` if one fits.
     */
    execute(args: Record<string, unknown>, call: ICall): unknown;
  }

  export interface ICall {
    readonly agent: string;
    /** Sets the `message` of the call's pending results. */
    readonly reportProgress: (message: string) => void;
  }
}
