import { ToolError } from '../core/errors';
import { assertMayWrite } from '../guardrails/files';
import type { OtherNames } from '../guardrails/otherNames';
import type { ICall } from '../ports/call';
import type { Payload } from '../ports/storage';
import type { Files } from '../storage/files';
import type { Document } from './document';
import type { Holders } from './holders';

/** Makes new documents, and never writes over one. */
export class Creator {
  constructor(
    private _files: Files,
    private _holders: Holders,
    private _names: OtherNames
  ) {}

  /** Throws if `create` would, as things stand. */
  async assertPossible(path: string): Promise<void> {
    await this._assertNotOpen(path);
    await this._files.assertFree(path);
  }

  async create(
    document: Document,
    payload: Payload,
    call: ICall
  ): Promise<void> {
    await this._assertNotOpen(document.path);
    const text = payload.type === 'file' ? (payload.content as string) : '';
    await this._names.assertNew(document.path, text);
    return this._holders.withFile(document, async () => {
      await this._assertNotOpen(document.path);
      call.assertStillAllowed();
      await this._files.create(document.path, payload);
    });
  }

  /** A document whose file was deleted can still be open, with the only copy. */
  private async _assertNotOpen(path: string): Promise<void> {
    assertMayWrite(path);
    if ((await this._holders.copiesOf(path)).length) {
      throw new ToolError(
        'ALREADY_EXISTS',
        `"${path}" already exists and is open; it was not touched. Use it, or choose another name.`
      );
    }
  }
}
