import picomatch from 'picomatch/posix';

import { invalid } from './errors';
import { excerpt } from './text';

const OPTIONS = {
  // Without it, a glob that does not compile matches nothing, in silence.
  debug: true,
  dot: true,
  fastpaths: false,
  flags: 's',
  literalBrackets: false,
  noextglob: true,
  nonegate: true,
  posix: true,
  strictBrackets: true,
  strictSlashes: true
};

/** A test for names, such as command ids, in which `*` matches any text. */
export function nameMatcher(globs: string[]): (name: string) => boolean {
  const patterns = globs.map(glob => compile(glob, hideSlashes(glob)));
  return name => patterns.some(pattern => pattern.test(hideSlashes(name)));
}

/** A test for paths. A glob with no slash is matched against the file name. */
export function pathMatcher(glob: string): (path: string) => boolean {
  const pattern = compile(glob);
  return glob.includes('/')
    ? path => pattern.test(path)
    : path => pattern.test(path.slice(path.lastIndexOf('/') + 1));
}

export function isGlob(text: string): boolean {
  try {
    compile(text);
    return true;
  } catch {
    return false;
  }
}

/** picomatch's `*` stops at a slash. */
function hideSlashes(name: string): string {
  return name.replaceAll('/', '\uE000');
}

function compile(glob: string, pattern = glob): RegExp {
  const plain = pattern
    // picomatch would read these as parts of a regular expression or a range.
    .replace(/\\.|\[[^\]]+\]|([()|+."\]])/g, (all, sign) =>
      sign === '.' ? '[.]' : sign ? `\\${all}` : all
    )
    // It would take braces around one choice for text.
    .replace(/(?<!\\)\{([^{},]*)\}/g, '{$1,$1}');
  try {
    return picomatch.makeRe(plain, OPTIONS);
  } catch {
    throw invalid(
      `"${excerpt(glob)}" is not a valid glob: a bracket or a brace is not closed.`
    );
  }
}
