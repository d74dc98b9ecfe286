import { nameMatcher } from '../core/globs';
import { AI_COMMANDS } from './actions';

type Lookup = (id: string) => string[];

function lookup(table: Record<string, string[]>): Lookup {
  const rows = Object.entries(table).map(
    ([value, globs]) => [value, nameMatcher(globs)] as const
  );
  return id => rows.filter(([, test]) => test(id)).map(([value]) => value);
}

/**
 * They run other commands, grant trust, lift a lock, reach the owner's controls,
 * or lose something of the user's that no tool handles.
 */
export const isOwnersCommand = nameMatcher([
  'apputils:run-{all,first}-enabled',
  'apputils:{reset,reset-on-load,load-statedb}',
  '*:trust*',
  'settingeditor:*',
  'pluginmanager:*',
  'extensionmanager:*',
  'jupyter-webmcp-owner:*',
  'apputils:open-plugin-manager',
  'application:clear-{data,browser-data}',
  'notebook:make-cell-editable',
  'docmanager:toggle-autosave',
  '@jupyter-widgets/jupyterlab-manager:saveWidgetState',
  'jupyterlab-translation:*',
  'shortcuts:*',
  'workspace-ui:*',
  'terminal:shut-down',
  'filemenu:{shutdown,logout}',
  'hub:*'
]);

/** Their `actions` are buttons that run any command, under any label. */
export const takesActions = nameMatcher([
  'apputils:{notify,update-notification}'
]);

/**
 * Commands that delete, replace or revert whatever is current, with no check
 * for newer text, or that wait for the user to type a name, under the tool that
 * does the job safely.
 */
export const saferToolFor = lookup({
  delete_cell: ['notebook:{delete,cut}-cell', 'cell-toolbar:delete'],
  edit_cell: [
    'notebook:{paste-and-replace-cell,replace-selection,cut-selected-text,paste-text}',
    'notebook:{undo,redo,undo-cell-action,redo-cell-action,split-cell-at-cursor}',
    'notebook:{merge-cell*,change-cell-to-*,access-*-history-entry}',
    'editmenu:{undo,redo}',
    'codemirror:{delete-line,toggle-comment,toggle-block-comment,markdown-*}',
    'completer:select-*',
    'inline-completer:accept',
    'jupyterlab-diff:*',
    'docmanager:{reload,restore-checkpoint}'
  ],
  'jupyter-webmcp:edit-notebook': [
    'notebook:{clear-*output*,restart-clear-output}',
    'editmenu:clear-*',
    'kernelmenu:restart-and-clear'
  ],
  'application:close': [
    '*:close-and-{shutdown,halt}',
    'filemenu:close-and-cleanup'
  ],
  write_file: ['fileeditor:{cut,paste,replace-selection,undo,redo}'],
  run_code: [
    'console:{replace-selection,linebreak,clear,undo,redo}',
    'debugger:select-console-completion'
  ],
  [`${AI_COMMANDS}delete-file`]: ['docmanager:delete*', 'filebrowser:delete'],
  [`${AI_COMMANDS}rename-file`]: [
    'filebrowser:{cut,paste,rename}',
    '{application,docmanager}:rename'
  ],
  // These reach the kernel of a closed notebook, whatever its access level.
  [`${AI_COMMANDS}shutdown-kernel`]: [
    'running:kernel-shut-down',
    'filebrowser:shutdown'
  ],
  create_file: ['filebrowser:create-new*']
});

/** The tools whose job a Jupyter command does; it is refused where they are. */
export const toolsActedBy = lookup({
  run_cell: [
    'notebook:{run-*,restart-*run*}',
    'runmenu:{run*,restart-*}',
    'toc:run-cells'
  ],
  run_code: [
    'console:{inject,run-*}',
    'fileeditor:run-*',
    'notebook:run-in-console',
    'terminal:{create-new,open*,paste}',
    'router:terminal',
    // In a console or a text file, these run what is there.
    'runmenu:{run,run-all,restart-and-run-all}',
    'debugger:{evaluate,run-in-console,copy-to-globals,render-mime-variable}',
    'debugger:{continue,next,stepIn,stepOut,terminate}'
  ],
  restart_kernel: ['*:restart*', '*:change-kernel', 'kernelmenu:change'],
  interrupt_kernel: ['*:interrupt*'],
  add_cell: ['notebook:{insert-*,paste-cell-*,duplicate-below,run-cell-and-*}'],
  edit_cell: ['notebook:move-cell-*'],
  save_notebook: [
    'docmanager:save*',
    'notebook:commit-metadata-and-save',
    // It first saves any unsaved edits.
    'notebook:export-to-format'
  ],
  create_notebook: [
    'notebook:create-new',
    'running:kernel-new-notebook',
    'docmanager:new-untitled'
  ],
  create_file: [
    'fileeditor:create-new*',
    `${AI_COMMANDS}copy-file`,
    '{application,docmanager,filebrowser}:duplicate',
    'filebrowser:open-url',
    'docmanager:new-untitled'
  ],
  write_file: [`${AI_COMMANDS}{delete,rename}-file`],
  open_document: [
    'docmanager:{open*,clone}',
    'filebrowser:open*',
    '*:handle-local-link',
    'markdownviewer:{open,edit}',
    'fileeditor:markdown-preview',
    'recentmenu:*',
    'running:kernel-open-session',
    'jupyter-notebook:open-*',
    'debugger:open-*source',
    'help:open'
  ]
});

/** The commands of jupyterlab-ai-commands that the bridge checks itself. */
export const isCheckedCommand = nameMatcher([
  `${AI_COMMANDS}{rename-file,copy-file,delete-file,start-kernel,shutdown-kernel}`
]);

/** They change only the look of the page, and run nothing. */
export const isHarmlessCommand = nameMatcher([
  `${AI_COMMANDS}{list-kernels,navigate-to-directory}`,
  'application:toggle-{left-area,right-area,presentation-mode}',
  'application:activate-{next,previous}-tab',
  'apputils:{change-theme,incr-font-size,decr-font-size}',
  'filebrowser:{refresh,go-up}',
  'notebook:{collapse,expand}-all-headings',
  'notebook:toggle-all-cell-line-numbers',
  'running:show-panel',
  'toc:show-panel'
]);

/** They open and focus nothing, so they can run while the user types. */
export const leavesFocusAlone = nameMatcher([
  `${AI_COMMANDS}{rename-file,copy-file,delete-file,start-kernel,shutdown-kernel,list-kernels}`,
  'filebrowser:refresh',
  '*:interrupt*'
]);
