/**
 * The commands that src/guardrails/commandLists.ts does not refuse outright, by
 * their prefix. Read what a new command does before you add it. It needs a rule
 * there if it runs code or other commands, saves, creates or opens a document,
 * replaces or deletes text, or lifts a lock.
 */
const NAMES: Record<string, string> = {
  '__internal:': 'context-menu-info',
  'application:': `
    about activate-next-tab activate-next-tab-bar activate-previous-tab
    activate-previous-tab-bar activate-tab-index close close-all
    close-other-tabs close-right-tabs copy-image duplicate handle-local-link
    move-widget open-lab open-tree reset-layout reset-widget-zoom resolve-tree
    set-activity-bar-position set-mode split-tab toggle-context-menu
    toggle-down-area toggle-fullscreen-mode toggle-header toggle-left-area
    toggle-mode toggle-panel toggle-presentation-mode toggle-right-area
    toggle-side-tabbar toggle-sidebar-widget toggle-top toggle-zen
    zoom-in-widget zoom-out-widget`,
  'apputils:': `
    activate-command-palette adaptive-theme change-dark-theme change-font
    change-light-theme change-theme clear-recent-commands decr-font-size
    dismiss-notification display-notifications display-shortcuts
    incr-font-size license-report licenses licenses-refresh move-section-back
    move-section-down move-section-to move-section-up notify print
    theme-scrollbars toggle-header toggle-section-reordering
    update-notification`,
  'code-viewer:': 'open',
  'codemirror:': `
    fold-all fold-current fold-subregions select-next-occurrence
    toggle-tab-focus-mode unfold-all unfold-current unfold-subregions`,
  'completer:': 'invoke-console invoke-file invoke-notebook',
  'console:': `
    change-kernel create get-kernel inject interaction-mode interrupt-kernel
    open prompt-to-bottom prompt-to-left prompt-to-right prompt-to-top rename
    restart-kernel run-forced run-unforced shutdown
    toggle-autoclosing-brackets toggle-show-all-kernel-activity`,
  'csv:': 'go-to-line',
  'debugger:': `
    continue copy-kernel-source-path copy-to-clipboard copy-to-globals
    evaluate inspect-variable invoke-console-completer next open-kernel-source
    open-source pause-on-exceptions render-mime-variable restart-debug
    run-in-console show-panel stepIn stepOut terminate toggle-panel`,
  'docmanager:': `
    clear-recents clone download duplicate new-untitled open open-browser-tab
    save save-all save-as show-in-file-browser`,
  'documentsearch:': `
    end highlightNext highlightPrevious start startWithReplace
    toggleSearchInSelection`,
  'editmenu:': 'go-to-line open',
  'filebrowser:': `
    activate copy copy-download-link copy-path download duplicate edit-path
    go-to-path go-up hide-main open open-browser-tab open-directory open-path
    open-url refresh search select-all share-main show-panel toggle-date-created
    toggle-file-checkboxes toggle-file-filter toggle-file-size
    toggle-hidden-files toggle-last-modified toggle-main
    toggle-navigate-to-current-directory toggle-show-full-path
    toggle-single-click-navigation toggle-sort-notebooks-first`,
  'fileeditor:': `
    change-font-size change-language change-tabs change-theme copy
    create-console create-new create-new-markdown-file find go-to-line
    markdown-preview restart-console run-all run-code select-all
    toggle-autoclosing-brackets toggle-autoclosing-brackets-universal
    toggle-current-line-numbers toggle-current-line-wrap
    toggle-current-match-brackets toggle-line-numbers toggle-line-wrap
    toggle-match-brackets`,
  'filemenu:': 'create-console open',
  'help:': `
    about about-jupyter jupyter-forum license-report licenses licenses-refresh
    open`,
  'helpmenu:': 'get-kernel open',
  'imageviewer:': `
    flip-horizontal flip-vertical invert-colors reset-image rotate-clockwise
    rotate-counterclockwise zoom-in zoom-out`,
  'inline-completer:': 'invoke next previous',
  'inspector:': 'close open toggle',
  'jupyter-notebook:': 'launch-tree open-lab open-notebook',
  'jupyterlab-ai-commands:': `
    add-cell copy-file create-file create-notebook delete-cell delete-file
    execute-in-kernel get-cell-info get-file-info get-notebook-content
    get-notebook-info list-directory list-kernels list-kernelspecs
    navigate-to-directory open-file rename-file run-cell save-notebook
    set-cell-content set-file-content shutdown-kernel start-kernel`,
  'kernelmenu:': `
    change interrupt open reconnect-to-kernel restart shutdown shutdownAll`,
  'launcher:': 'create',
  'logconsole:': 'add-checkpoint clear open set-level',
  'mainmenu:': 'open-first',
  'markdownviewer:': 'copy edit open',
  'mathjax:': 'clipboard scale',
  'mermaid:': 'copy-source',
  'notebook:': `
    change-kernel collapse-all-headings commit-metadata-and-save copy-cell
    copy-selected-text copy-to-clipboard create-console create-new
    create-output-view create-subshell-console deselect-all
    disable-output-scrolling duplicate-below edit-metadata
    enable-output-scrolling enter-command-mode enter-edit-mode
    expand-all-headings export-to-format extend-marked-cells-above
    extend-marked-cells-below extend-marked-cells-bottom
    extend-marked-cells-top get-kernel hide-all-cell-code
    hide-all-cell-outputs hide-cell-code hide-cell-outputs insert-cell-above
    insert-cell-below insert-heading-above insert-heading-below
    interrupt-kernel move-cell-down move-cell-up move-cursor-down
    move-cursor-heading-above-or-collapse move-cursor-heading-below-or-expand
    move-cursor-up open-tree-tab paste-cell-above paste-cell-below
    reconnect-to-kernel render-all-markdown restart-and-run-to-selected
    restart-kernel restart-run-all run-all-above run-all-below run-all-cells
    run-cell run-cell-and-insert-below run-cell-and-select-next run-in-console
    select-all select-last-modified-cell select-last-run-cell
    select-next-modified-cell set-side-by-side-ratio show-all-cell-code
    show-all-cell-outputs show-cell-code show-cell-outputs
    show-export-guidance shutdown-kernel toggle-all-cell-line-numbers
    toggle-autoclosing-brackets toggle-cell-outputs toggle-full-width
    toggle-heading-collapse toggle-output-scrolling
    toggle-render-side-by-side-current toggle-toolbar toggle-virtual-scrollbar`,
  'property-inspector:': 'show-panel',
  'recentmenu:': 'open-recent reopen-last',
  'rendermime:': 'handle-local-link',
  'router:': 'console terminal tree',
  'runmenu:': 'open restart-and-run-all run run-all',
  'running:': `
    kernel-new-console kernel-new-notebook kernel-open-session
    kernel-shut-down-unused show-modal show-panel`,
  'scratchpad-console:': 'open',
  'settingsmenu:': 'open',
  '': 'show-cell-footer',
  'sidebar:': 'switch',
  'statusbar:': 'toggle',
  'tabsmenu:': 'activate-by-id activate-previously-used-tab open',
  'terminal:': `
    copy copy-link create-new decrease-font increase-font open
    open-folder-in-terminal paste refresh set-theme`,
  'toc:': `
    display-h1-numbering display-numbering display-outputs-numbering run-cells
    show-panel toggle-collapse toggle-panel`,
  'tooltip:': 'dismiss launch-console launch-file launch-notebook',
  'tsv:': 'go-to-line',
  'viewmenu:': `
    line-numbering match-brackets open show-minimap show-toolbar word-wrap`,
  'workspace-indicator:': 'toggle'
};

export const REVIEWED_COMMANDS = new Set(
  Object.entries(NAMES).flatMap(([prefix, names]) =>
    names
      .trim()
      .split(/\s+/)
      .map(name => prefix + name)
  )
);
