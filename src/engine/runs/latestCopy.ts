import type { INotebook } from '../notebooks/notebook';
import type { Notebooks } from '../notebooks/notebooks';

/**
 * Asking storage before each of many quick cells would double the run's time. So
 * it is asked after any cell or wait longer than `pause`, and otherwise every
 * `longest` milliseconds. Changes by agents, and in windows, are always seen.
 */
const STORED = { pause: 25, longest: 100 };
/** A page takes longer than that to draw a cell, and its text is the one that runs. */
const SHOWN = { pause: 250, longest: 1000 };

/** What has become of a notebook since its run began. */
export class LatestCopy {
  /** `notebook` has only just been read or written. */
  constructor(
    private _notebooks: Notebooks,
    public notebook: INotebook
  ) {}

  /** For a result, which may be a moment behind storage. */
  async refresh(): Promise<INotebook> {
    const { notebook } = this;
    return this._read(
      Date.now() - this._storageAt < STORED.longest ? notebook : undefined
    );
  }

  /** For the cell that is about to be sent. */
  async beforeSending(): Promise<INotebook> {
    const now = Date.now();
    const { pause, longest } = this.notebook.isSaved ? STORED : SHOWN;
    const isQuick =
      now - this._sentAt < pause && now - this._storageAt < longest;
    await this._read(isQuick ? this.notebook : undefined);
    this._sentAt = Date.now();
    return this.notebook;
  }

  private async _read(recent?: INotebook): Promise<INotebook> {
    const { document } = this.notebook;
    this.notebook = await this._notebooks.readAsOwnerInTurn(document, {
      recent
    });
    this._storageAt = recent ? this._storageAt : Date.now();
    return this.notebook;
  }

  private _sentAt = Date.now();
  private _storageAt = Date.now();
}
