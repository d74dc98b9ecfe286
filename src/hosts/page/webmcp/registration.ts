import { PromiseDelegate } from '@lumino/coreutils';

import type { WebMCPStatus } from './status';
import type { EngineLink } from '../engineLink';
import { PAGE_CALLER } from '../pageCaller';
import type { ToolRegistry } from '../tools/registry';
import { messageOf } from '../../../engine/core/errors';
import type { IToolListing } from '../../../engine/tools/listing';
import type { IModelContext } from './modelContext';
import { findModelContext } from './modelContext';

/** Keeps the tools that the browser knows equal to the registry's. */
export class Registration {
  constructor(
    private _registry: ToolRegistry,
    private _engine: EngineLink,
    private _onStatus: (status: WebMCPStatus) => void
  ) {}

  start(): void {
    const found = findModelContext();
    let last = Promise.resolve();
    const update = (): void => {
      last = last.then(async () => {
        this._onStatus(await this._update(found));
      });
    };
    const configured = new PromiseDelegate<void>();
    this._registry.changed.connect(() => {
      update();
      configured.resolve();
    });
    update();
    // An agent that lists the tools now is then not told that there are none.
    void found
      .then(each =>
        each?.context.waitForToolsUntil?.(configured.promise.then(() => last))
      )
      .catch(() => undefined);
  }

  private async _update(
    finding: ReturnType<typeof findModelContext>
  ): Promise<WebMCPStatus> {
    try {
      const found = await finding;
      if (found) {
        await this._synchronize(found.context);
      }
      return { state: found?.state ?? 'insecure' };
    } catch (error) {
      return { state: 'refused', reason: messageOf(error) };
    }
  }

  private async _synchronize(context: IModelContext): Promise<void> {
    const wanted = new Map(
      this._registry.listed().map(tool => [JSON.stringify(tool), tool])
    );
    for (const [key, unregister] of this._registered) {
      if (!wanted.delete(key)) {
        unregister();
        this._registered.delete(key);
      }
    }
    await Promise.all(
      [...wanted].map(([key, tool]) => this._register(context, key, tool))
    );
  }

  private async _register(
    context: IModelContext,
    key: string,
    tool: IToolListing
  ): Promise<void> {
    const registration = new AbortController();
    const execute = async (
      input: unknown,
      options?: { signal?: AbortSignal }
    ): Promise<unknown> => {
      return (
        await this._engine.call(tool.name, input, PAGE_CALLER, options?.signal)
      ).result;
    };
    await context.registerTool(
      { ...tool, execute },
      { signal: registration.signal }
    );
    this._registered.set(key, () => {
      context.unregisterTool?.(tool.name);
      registration.abort();
    });
  }

  /** How to unregister each tool, by the JSON of its listing. */
  private _registered = new Map<string, () => void>();
}
