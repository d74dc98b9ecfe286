import type { IListedEntry } from '../../hosts/page/bridge/aiCommands';
import { isFolder } from '../storage/folders';
import type { Fields } from '../core/errors';
import { pathMatcher } from '../core/globs';
import { isNotebookPath } from '../core/paths';
import { count, flag, folderPath, name, optional } from './arguments';
import type { IPage } from './services';
import { takeFitting } from '../results/paging';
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
    page
  ) {
    const matches = pathMatcher(pattern ?? '**');
    const all = (await list(page, path, options)).filter(entry =>
      matches(entry.path.slice(path ? path.length + 1 : 0))
    );
    if (search !== undefined) {
      const { searchFolder } = await import('../results/folderSearch');
      return searchFolder(all, offset, search, call.budget, page);
    }
    const rest = all.slice(offset).map(entry => describeEntry(entry, page));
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
  async handler({ path = '' }, call, page) {
    const all = (await list(page, path, { recursive: true }))
      .filter(entry => !isFolder(entry) && isNotebookPath(entry.path))
      .map(entry => ({
        path: entry.path,
        hasKernel: !!page.kernels.sessionAt(entry.path)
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

async function list(
  page: IPage,
  path: string,
  options: { recursive?: boolean; includeHidden?: boolean }
): Promise<IListedEntry[]> {
  const listing = page.folders.list(path, options);
  return (await Promise.all([listing, page.kernels.refreshIfPossible()]))[0];
}

function describeEntry(entry: IListedEntry, page: IPage): Fields {
  const { path, type, size } = entry;
  return {
    path,
    type,
    size: isFolder(entry) ? undefined : size,
    kernel:
      type === 'notebook'
        ? page.kernels.sessionAt(path)?.kernel?.name
        : undefined
  };
}
