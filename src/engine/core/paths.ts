import { PathExt } from '@jupyterlab/coreutils';

import { invalid } from './errors';
import { excerpt } from './text';

/** The one spelling of a path below the Jupyter root, which is ''. */
export function normalizePath(input: string): string {
  // eslint-disable-next-line no-control-regex
  if (/[\0-\x1f\\]/.test(input)) {
    throw invalid(
      `The path "${excerpt(input)}" holds a backslash or a control character. Separate folders with "/".`
    );
  }
  const path = PathExt.normalize(input.replace(/^\/+/, '')).replace(/\/$/, '');
  if (path === '..' || path.startsWith('../')) {
    throw invalid(
      `The path "${excerpt(input)}" leaves the Jupyter root. Paths are relative to that root.`
    );
  }
  return path === '.' ? '' : path;
}

export function isNotebookPath(path: string): boolean {
  return /\.ipynb$/i.test(path);
}

export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(`${folder}/`);
}

/** Where `path` is once a file, or a folder above it, has been renamed. */
export function movedPath(path: string, from: string, to: string): string {
  return isWithin(path, from) ? to + path.slice(from.length) : path;
}

/** Makes a map whose keys are paths follow a rename. */
export function moveKeys<T>(
  map: Map<string, T>,
  from: string,
  to: string
): void {
  for (const [path, value] of [...map]) {
    if (isWithin(path, from)) {
      map.delete(path);
      map.set(movedPath(path, from, to), value);
    }
  }
}
