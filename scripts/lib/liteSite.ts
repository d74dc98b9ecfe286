import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CACHE, DEMO, LABEXTENSION, venvProgram } from './project';
import { assemblePyodide } from './pyodide';
import { installPython } from './python';
import { run } from './run';
import { startService, type Service } from './service';
import { whenChanged } from './stamp';

/** Apart from .venv, where JupyterLab would try to load JupyterLite's kernel. */
const LITE_VENV = join(CACHE, 'lite/venv');

export interface SiteOptions {
  /** JSON files for the lite folder, such as overrides.json. */
  config?: Record<string, object>;
  /** More pip requirements to serve with Pyodide. */
  wheels?: string[];
  /** An environment that already has JupyterLite and this package. */
  venv?: string;
}

/** Builds a JupyterLite site with the demo in it, and returns its folder. */
export function buildLiteSite(
  name: string,
  { config = {}, wheels = [], venv = LITE_VENV }: SiteOptions = {}
): string {
  if (venv === LITE_VENV) {
    installPython(['lite'], venv);
  }
  const folder = join(CACHE, 'lite', name);
  const liteDir = join(folder, 'source');
  const site = join(folder, 'site');
  const options = join(folder, 'options.json');
  mkdirSync(folder, { recursive: true });
  writeFileSync(options, JSON.stringify({ config, wheels, venv }));

  const recipe = [options, 'scripts/lib', 'node_modules/pyodide/package.json'];
  whenChanged(join(liteDir, '.recipe'), recipe, () => {
    rmSync(liteDir, { recursive: true, force: true });
    assemblePyodide(join(liteDir, 'static/pyodide'), venv, wheels);
    for (const [file, content] of Object.entries(config)) {
      writeFileSync(join(liteDir, file), JSON.stringify(content));
    }
  });

  const inputs = [...recipe, 'pyproject.toml', DEMO, LABEXTENSION];
  whenChanged(join(site, '.inputs'), inputs, () => {
    console.log(`Building the JupyterLite site in ${site}`);
    rmSync(site, { recursive: true, force: true });
    rmSync(join(liteDir, '.jupyterlite.doit.db'), { force: true });
    run(
      venvProgram('jupyter-lite', venv),
      [
        'build',
        `--contents=${DEMO}`,
        `--output-dir=${site}`,
        '--no-sourcemaps'
      ],
      { cwd: liteDir, stdio: ['ignore', 'ignore', 'inherit'] }
    );
  });
  return site;
}

/** Serves a site as any static host would. */
export function serveSite(
  site: string,
  port: number,
  venv = LITE_VENV
): Promise<Service> {
  return startService(
    [
      venvProgram('python', venv),
      ...['-m', 'http.server', '--bind', '127.0.0.1', '--directory', site],
      String(port)
    ],
    `http://127.0.0.1:${port}/`
  );
}
