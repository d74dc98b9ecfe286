import { ToolError } from '../core/errors';
import { assertMayWrite } from '../guardrails/files';
import type { OtherNames } from '../guardrails/otherNames';
import type { Claims } from '../../hosts/page/tabs/claims';
import type { Payload, Storage } from '../storage/storage';

/** Makes new documents, and never writes over one. */
export class Creator {
  constructor(
    private _storage: Storage,
    private _claims: Claims,
    private _names: OtherNames
  ) {}

  /** Throws if `create` would, as things stand. */
  async assertPossible(path: string): Promise<void> {
    await this._assertUnclaimed(path);
    await this._storage.assertFree(path);
  }

  create(path: string, payload: Payload): Promise<void> {
    return this._claims.exclusive(path, async () => {
      await this._assertUnclaimed(path);
      const text = payload.type === 'file' ? (payload.content as string) : '';
      await this._names.assertNew(path, text);
      await this._storage.create(path, payload);
    });
  }

  /** A document whose file was deleted can still be open, with the only copy. */
  private async _assertUnclaimed(path: string): Promise<void> {
    assertMayWrite(path);
    const claims = await this._claims.all();
    if (claims.some(({ kind, key }) => kind === 'document' && key === path)) {
      throw new ToolError(
        'ALREADY_EXISTS',
        `"${path}" already exists and is open; it was not touched. Use it, or choose another name.`
      );
    }
  }
}
