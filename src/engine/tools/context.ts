import { within } from '../core/async';
import type { Fields } from '../core/errors';
import { isNotebookPath } from '../core/paths';
import { accessOf } from '../notebooks/notebook';
import type { OpenDocument } from '../../hosts/page/documents/openDocument';
import type { IPolicy } from '../guardrails/policy';
import { tabId } from '../../hosts/page/tabs/tabId';
import type { IPage } from './services';
import { defineTool } from './tool';

/** The rest of the context is worth having while the server is away. */
const KERNELS_MS = 3000;

const ONE_DOCUMENT =
  'This page shows one document. The tools reach every other one by path, with no need to open it.';

export const getContext = defineTool({
  name: 'get_context',
  title: 'Get context',
  description:
    'What the user has open and selected, plus kernels, dialogs, pending calls and the owner\'s limits. Use it when the user says "this" or "here"; with a known path, skip it.',
  effect: 'read',
  arguments: {},
  async handler(_args, { policy, longestWait }, page) {
    const { name, version, showsOneDocument } = page.app;
    const refreshed = page.kernels.refreshIfPossible();
    const listing = (async () => {
      // A visible tab's command refreshes the list itself.
      if (document.hidden) {
        await page.kernels.refreshKernels().catch(() => undefined);
      }
      return page.ai.listKernels();
    })();
    const [kernels, specs, claims] = await Promise.all([
      within(listing, KERNELS_MS),
      within(page.ai.listKernelSpecs(), KERNELS_MS),
      page.claims.all(),
      within(refreshed, KERNELS_MS)
    ]);
    const elsewhere = claims.filter(
      ({ kind, key, tab }) =>
        kind === 'document' && tab !== tabId && !page.open.at(key).length
    );
    return {
      app: { name, version },
      note: showsOneDocument ? ONE_DOCUMENT : undefined,
      documents: [
        ...page.open.all.map(document => describeDocument(document, page)),
        ...elsewhere.map(({ key, dirty }) => ({
          path: key,
          dirty,
          otherTab: true
        }))
      ],
      ...(await focusOf(page)),
      kernels: kernels?.map(({ id, name, execution_state }) => ({
        id,
        name,
        state: execution_state,
        notebookPath: page.kernels.knownNotebookOf(id)
      })),
      kernelspecs: specs?.kernelspecs.map(({ name, language }) => ({
        name,
        language
      })),
      dialogs: page.calls.dialogs(),
      pending: page.calls.pending(),
      limits: limitsOf(policy, longestWait)
    };
  }
});

/** Only the path of a document that stands for a restricted notebook. */
async function focusOf(page: IPage): Promise<Fields> {
  const focus = page.focus.describe();
  const path = focus.currentEditor?.path as string | undefined;
  if (!path || isNotebookPath(path)) {
    return focus;
  }
  const reading = Promise.all(
    page.open
      .at(path)
      .map(({ kind }) =>
        (kind === 'notebook' ? page.notebooks : page.textFiles).read(path)
      )
  );
  const allowed = reading.then(
    () => true,
    () => false
  );
  return (await within(allowed, KERNELS_MS))
    ? focus
    : { currentEditor: { path } };
}

function describeDocument(document: OpenDocument, page: IPage): Fields {
  const { path, model, isReady } = document.context;
  const fields = { path, type: document.kind, dirty: model.dirty };
  if (document.kind !== 'notebook' || !isReady) {
    return { ...fields, loading: isReady ? undefined : true };
  }
  const notebook = page.notebooks.of(document);
  if (accessOf(notebook) === 'none') {
    return { path, type: document.kind };
  }
  const { lastRun } = page.activity.notebook(path);
  const cell = notebook.cells.find(({ id }) => id === lastRun?.cellId);
  return {
    ...fields,
    cellCount: notebook.cells.length,
    readOnly: accessOf(notebook) === 'read' || undefined,
    lastRun:
      cell && accessOf(notebook, cell) !== 'none'
        ? { cellId: notebook.ids.shorten(cell.id), status: lastRun?.status }
        : undefined
  };
}

function limitsOf(policy: IPolicy, executionTimeout: number): Fields {
  const { execution, reviewEdits, maxResultLength } = policy;
  const lists = (
    ['disabledTools', 'blockedCommands', 'allowedCommands'] as const
  )
    .filter(key => policy[key].length)
    .map(key => [key, policy[key]] as const);
  return {
    execution,
    reviewEdits,
    executionTimeout,
    maxResultLength,
    ...Object.fromEntries(lists)
  };
}
