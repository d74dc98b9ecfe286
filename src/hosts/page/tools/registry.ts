import type { IDisposable } from '@lumino/disposable';
import { DisposableDelegate } from '@lumino/disposable';
import type { ISignal } from '@lumino/signaling';
import { Signal } from '@lumino/signaling';

import type { IPolicy } from '../../../engine/guardrails/policy';
import type { IWebMCPRegistry } from '../../../tokens';
import { TOOLS } from '../../../engine/tools';
import type { IToolListing } from '../../../engine/tools/listing';
import { listingOf } from '../../../engine/tools/listing';
import type { ITool } from '../../../engine/tools/tool';
import { extensionTool } from './extensionTool';

/** The tools of this page: built in, made by the settings, and added by extensions. */
export class ToolRegistry implements IWebMCPRegistry {
  get changed(): ISignal<this, void> {
    return this._changed;
  }

  /** Also those that are not listed, so that their refusal can say why. */
  get callable(): ITool[] {
    return [...this._offered, ...TOOLS];
  }

  /** Empty until the settings have loaded, as they may turn tools off. */
  listed(): IToolListing[] {
    const policy = this._policy;
    this._listed ??= policy
      ? this._offered
          .filter(({ name }) => !policy.disablesTool(name))
          .map(listingOf)
      : [];
    return this._listed;
  }

  configure(policy: IPolicy, fromSettings: ITool[]): void {
    this._policy = policy;
    this._fromSettings = fromSettings;
    this._change();
  }

  addTool(definition: IWebMCPRegistry.ITool): IDisposable {
    if (this.callable.some(({ name }) => name === definition.name)) {
      throw new Error(`There is already a tool "${definition.name}".`);
    }
    const tool = extensionTool(definition);
    this._added.add(tool);
    this._change();
    return new DisposableDelegate(() => {
      this._added.delete(tool);
      this._change();
    });
  }

  /** Of two tools with one name, the first is kept. */
  private get _offered(): ITool[] {
    const all = [
      ...TOOLS.filter(tool => !tool.optional),
      ...this._added,
      ...this._fromSettings
    ];
    return all.filter(
      (tool, index) => all.findIndex(({ name }) => name === tool.name) === index
    );
  }

  private _change(): void {
    this._listed = undefined;
    this._changed.emit();
  }

  private _added = new Set<ITool>();
  private _changed = new Signal<this, void>(this);
  private _fromSettings: ITool[] = [];
  private _listed?: IToolListing[];
  private _policy?: IPolicy;
}
