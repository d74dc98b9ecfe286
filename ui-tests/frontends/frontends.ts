export interface Frontend {
  name: string;
  app: 'JupyterLab' | 'Jupyter Notebook' | 'JupyterLite';
  /** The page that the agent is on. */
  page: string;
  /** How many documents the page can show. */
  shows: 'many' | 'one' | 'none';
  /** Whether it is the oldest version that works, and not the newest. */
  oldest?: boolean;
}

export interface FrontendOption {
  frontend: Frontend;
}

export const FRONTENDS: Frontend[] = [
  { name: 'lab', app: 'JupyterLab', page: 'lab', shows: 'many' },
  {
    name: 'notebook-tree',
    app: 'Jupyter Notebook',
    page: 'tree',
    shows: 'none'
  },
  {
    name: 'notebook-page',
    app: 'Jupyter Notebook',
    page: 'notebooks/welcome.ipynb',
    shows: 'one'
  },
  {
    name: 'lite-lab',
    app: 'JupyterLite',
    page: 'lab/index.html',
    shows: 'many'
  },
  {
    name: 'lite-tree',
    app: 'JupyterLite',
    page: 'tree/index.html',
    shows: 'none'
  },
  {
    name: 'lite-notebook',
    app: 'JupyterLite',
    page: 'notebooks/index.html?path=welcome.ipynb',
    shows: 'one'
  }
];

/** The pages of a server again, on the versions in pyproject.toml's `oldest`. */
export const OLDEST_FRONTENDS: Frontend[] = FRONTENDS.filter(
  ({ app }) => app !== 'JupyterLite'
).map(frontend => ({
  ...frontend,
  name: `oldest-${frontend.name}`,
  oldest: true
}));
