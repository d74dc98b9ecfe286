import picomatch from 'picomatch/posix';

/** A test for names, such as command ids, in which `*` matches any text. */
export function nameMatcher(globs: string[]): (name: string) => boolean {
  return globs.length
    ? picomatch(globs, { bash: true, dot: true, nonegate: true })
    : (): boolean => false;
}

/** A test for paths. A glob with no slash is matched against the file name. */
export function pathMatcher(glob: string): (path: string) => boolean {
  return picomatch(glob, { dot: true, basename: !glob.includes('/') });
}
