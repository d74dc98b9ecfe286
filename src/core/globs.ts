import globToRegExp from 'glob-to-regexp';

import { invalid } from './errors';
import { excerpt } from './text';

/** A test for names, such as command ids, in which `*` matches any text. */
export function nameMatcher(globs: string[]): (name: string) => boolean {
  const patterns = globs.map(glob => compile(glob, false));
  return name => patterns.some(pattern => pattern.test(name));
}

/** A test for paths. A glob with no slash is matched against the file name. */
export function pathMatcher(glob: string): (path: string) => boolean {
  const pattern = compile(glob.includes('/') ? glob : `**/${glob}`, true);
  return path => pattern.test(path);
}

export function isGlob(text: string): boolean {
  try {
    compile(text, false);
    return text !== '';
  } catch {
    return false;
  }
}

function compile(glob: string, globstar: boolean): RegExp {
  try {
    return globToRegExp(glob, { extended: true, globstar });
  } catch {
    throw invalid(
      `"${excerpt(glob)}" is not a valid glob: a bracket or a brace is not closed.`
    );
  }
}
