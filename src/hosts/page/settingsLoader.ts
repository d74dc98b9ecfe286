import { PageConfig } from '@jupyterlab/coreutils';
import type { ISettingRegistry } from '@jupyterlab/settingregistry';
import type { ISignal } from '@lumino/signaling';
import { Signal } from '@lumino/signaling';
import * as z from 'zod/mini';

import type { Fields } from '../../engine/core/errors';
import { messageOf } from '../../engine/core/errors';
import type { IPolicy } from '../../engine/guardrails/policy';
import {
  faultyPolicy,
  resolvePolicy,
  unparsedOverrides
} from '../../engine/guardrails/policy';
import { DEFAULTS, settingsShape } from '../../engine/guardrails/settings';
import type { TabChannel } from './tabs/channel';

export const PLUGIN_ID = 'jupyter-webmcp:plugin';

const TOPIC = 'settings';

/**
 * Keeps the policy equal to the settings.
 *
 * The server silently drops a user's file that fails its schema, which would
 * lift every guardrail in it. So schema/plugin.json lets anything through, and
 * the settings are checked here, where a fault can close the tools instead.
 *
 * Jupyter applies overrides.json by replacing the schema's defaults. They are all
 * null there, so that an override shows even when it equals the built-in value.
 */
export class SettingsLoader {
  constructor(
    private _registry: ISettingRegistry | null,
    private _channel: TabChannel
  ) {}

  policy: IPolicy = faultyPolicy('they have not loaded yet.');

  /** Resolves when the latest load has ended. */
  settled: Promise<unknown> = Promise.resolve();

  get changed(): ISignal<this, void> {
    return this._changed;
  }

  /** Emitted when the user's file turns out to have changed. */
  readonly saved = new Signal<this, void>(this);

  /** Loads the settings again, unless they are this text of the user's file. */
  follow(raw: string): void {
    if (raw !== this._followed) {
      this._followed = raw;
      this.settled = this.settled.then(() =>
        this._registry && raw !== this._raw
          ? this._fetch(this._registry.reload(PLUGIN_ID))
          : undefined
      );
    }
  }

  async load(): Promise<void> {
    const registry = this._registry;
    if (!registry) {
      return this._set(
        faultyPolicy(
          "Jupyter's settings did not load; a settings file may not be valid JSON."
        )
      );
    }
    registry.transform(PLUGIN_ID, {
      fetch: plugin => this._adopt(registry, plugin)
    });
    this._channel.serve(TOPIC, () => {
      this.settled = this._fetch(registry.reload(PLUGIN_ID));
    });
    await (this.settled = this._fetch(registry.load(PLUGIN_ID)));
  }

  private async _fetch(loading: Promise<unknown>): Promise<void> {
    try {
      await loading;
    } catch (error) {
      if (!this._raw || !this.policy.fault) {
        const cause = Array.isArray(error)
          ? JSON.stringify(error)
          : messageOf(error);
        this._set(faultyPolicy(`they could not be loaded: ${cause}.`));
      }
    }
  }

  /** Takes the policy from fetched settings, and gives the editor their types. */
  private _adopt(
    registry: ISettingRegistry,
    plugin: ISettingRegistry.IPlugin
  ): ISettingRegistry.IPlugin {
    const properties = Object.entries(plugin.schema.properties ?? {});
    const overrides = Object.fromEntries(
      properties
        .filter(([, value]) => value.default !== null)
        .map(([key, value]) => [key, value.default])
    );
    const defaults: Fields = { ...DEFAULTS, ...overrides };
    const parsed = {
      ...plugin,
      id: `${PLUGIN_ID}:raw`,
      schema: { type: 'object' as const }
    };
    const errors = registry.validator.validateData(parsed);
    // Jupyter leaves out an overrides file that does not parse; our server part tells.
    const unparsed = PageConfig.getOption('webmcpOverridesError');
    this._set(
      unparsed
        ? unparsedOverrides(unparsed)
        : errors
          ? faultyPolicy(`user settings: ${errors[0].message}.`)
          : resolvePolicy(overrides, parsed.data.user)
    );
    if ((this._raw ?? plugin.raw) !== plugin.raw) {
      this._channel.notify(TOPIC);
      this.saved.emit();
    }
    this._raw = plugin.raw;
    // Faulty settings stay untyped, so that they load and the editor can mend them.
    const types = this.policy.fault
      ? {}
      : z.toJSONSchema(settingsShape).properties!;
    const typed = properties.map(([key, value]) => [
      key,
      { ...(types[key] as object), ...value, default: defaults[key] }
    ]);
    const schema = {
      ...plugin.schema,
      type: 'object',
      additionalProperties: !!this.policy.fault,
      properties: Object.fromEntries(
        typed
      ) as ISettingRegistry.ISchema['properties']
    };
    return { ...plugin, schema: schema as ISettingRegistry.ISchema };
  }

  private _set(policy: IPolicy): void {
    this.policy = policy;
    this._changed.emit();
  }

  private _changed = new Signal<this, void>(this);
  private _followed?: string;
  private _raw?: string;
}
