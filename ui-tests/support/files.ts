import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  writeFileSync
} from 'node:fs';
import { dirname, join, posix } from 'node:path';
import {
  notebookOf,
  withJoinedText,
  type CellSpec
} from '../../src/engine/__tests__/support/notebookJson';

/** A folder under a Jupyter root, read and written behind Jupyter's back. */
export class Files {
  constructor(
    private readonly root: string,
    /** The folder's Jupyter path. */
    readonly folder = ''
  ) {
    mkdirSync(this.hostPath(), { recursive: true });
  }

  /** The Jupyter path of a file here. */
  path(name = ''): string {
    return posix.join(this.folder, name);
  }

  hostPath(name = ''): string {
    return join(this.root, this.folder, name);
  }

  /** Writes a file, making its folders, and returns its Jupyter path. */
  write(name: string, content: string | Uint8Array): string {
    mkdirSync(dirname(this.hostPath(name)), { recursive: true });
    writeFileSync(this.hostPath(name), content);
    return this.path(name);
  }

  read(name: string): string {
    return this.readBytes(name).toString();
  }

  readBytes(name: string): Buffer {
    return readFileSync(this.hostPath(name));
  }

  exists(name: string): boolean {
    return existsSync(this.hostPath(name));
  }

  /** Sorted names, without Jupyter's checkpoint folder. */
  list(folder = ''): string[] {
    return readdirSync(this.hostPath(folder))
      .filter(name => name !== '.ipynb_checkpoints')
      .sort();
  }

  writeNotebook(
    name: string,
    cells: CellSpec[],
    extra?: Record<string, unknown>
  ): string {
    return this.write(name, JSON.stringify(notebookOf(cells, extra), null, 1));
  }

  /** For polling: nothing while the server is in the middle of writing it. */
  peekNotebook(name: string): any {
    try {
      return this.readNotebook(name);
    } catch {
      return undefined;
    }
  }

  /** The stored notebook, with each source and stream as one string. */
  readNotebook(name: string): any {
    return withJoinedText(JSON.parse(this.read(name)));
  }
}
