import type { Fields } from '../core/errors';
import { pathMatcher } from '../core/globs';
import { isNotebookPath } from '../core/paths';
import type { ISession } from '../ports/kernels';
import type { IListedEntry } from '../ports/storage';
import { takeFitting } from '../results/paging';
import { isFolder } from '../storage/folders';
import { count, flag, folderPath, name, optional } from './arguments';
import { defineTool } from './tool';

const folder = optional(folderPath, 'Default: the Jupyter root.');

export const listDirectory = defineTool({
  name: 'list_directory',
  title: 'List a folder',
  description:
    'List a folder, or search the text of its notebooks and files. All paths are relative to the Jupyter root.',
  effect: 'read',
  standsFor: ['list-directory'],
  arguments: {
    path: folder,
    pattern: optional(name, 'A glob, such as *.csv.'),
    recursive: optional(flag),
    search: optional(name, 'Plain text; gives cell ids or line numbers.'),
    includeHidden: optional(flag),
    offset: optional(count, 'A nextOffset.')
  },
  alsoDoes: ({ search }) => (search ? ['read_notebook', 'read_file'] : []),
  async handler(
    { path = '', pattern, search, offset = 0, ...options },
    call,
    { folders, kernels, reader }
  ) {
    const matches = pathMatcher(pattern ?? '**');
    const [listed, sessions] = await Promise.all([
      folders.list(path, options),
      search === undefined ? kernels.sessions() : []
    ]);
    const all = listed.filter(entry =>
      matches(entry.path.slice(path ? path.length + 1 : 0))
    );
    if (search !== undefined) {
      return reader.search(all, offset, search, call);
    }
    const rest = all.slice(offset).map(entry => describeEntry(entry, sessions));
    const entries = takeFitting(rest, call.budget);
    const more = entries.length < rest.length;
    return {
      entries,
      total: more ? all.length : undefined,
      nextOffset: more ? offset + entries.length : undefined
    };
  }
});

export const listNotebooks = defineTool({
  name: 'list_notebooks',
  title: 'List notebooks',
  description:
    'List all notebooks below a folder, and whether each has a kernel.',
  effect: 'read',
  optional: true,
  arguments: { path: folder },
  alsoDoes: () => ['list_directory'],
  async handler({ path = '' }, call, { folders, kernels }) {
    const [listed, sessions] = await Promise.all([
      folders.list(path, { recursive: true }),
      kernels.sessions()
    ]);
    const all = listed
      .filter(entry => !isFolder(entry) && isNotebookPath(entry.path))
      .map(entry => ({
        path: entry.path,
        hasKernel: sessions.some(session => session.path === entry.path)
      }));
    const notebooks = takeFitting(all, call.budget);
    const more = all.length - notebooks.length;
    return {
      notebooks,
      note: more
        ? `${more} more are cut. list_directory with recursive and pattern "*.ipynb" pages through all.`
        : undefined
    };
  }
});

function describeEntry(entry: IListedEntry, sessions: ISession[]): Fields {
  const { path, type, size } = entry;
  return {
    path,
    type,
    size: isFolder(entry) ? undefined : size,
    kernel:
      type === 'notebook'
        ? sessions.find(session => session.path === path)?.spec
        : undefined
  };
}
