import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'smol-toml';
import { CACHE, ROOT } from '../../scripts/lib/project';
import { python } from '../../scripts/lib/python';
import { whenChanged } from '../../scripts/lib/stamp';

const FOLDER = join(CACHE, 'jupytext');

/**
 * The environment that gives a server jupytext. It is installed outside .venv,
 * where it would replace the contents manager of every server.
 */
export function jupytextEnv(): Record<string, string> {
  whenChanged(join(FOLDER, '.installed'), ['pyproject.toml'], () => {
    const { project } = parse(
      readFileSync(join(ROOT, 'pyproject.toml'), 'utf8')
    ) as any;
    const packages = project['optional-dependencies'].jupytext;
    rmSync(FOLDER, { recursive: true, force: true });
    python(['-m', 'pip', 'install', '-q', `--target=${FOLDER}`, ...packages]);
  });
  return {
    PYTHONPATH: FOLDER,
    JUPYTER_CONFIG_PATH: join(FOLDER, 'etc/jupyter'),
    JUPYTER_PATH: join(FOLDER, 'share/jupyter')
  };
}
