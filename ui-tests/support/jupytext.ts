import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { CACHE } from '../../scripts/lib/project';
import { python } from '../../scripts/lib/python';
import { whenChanged } from '../../scripts/lib/stamp';

const FOLDER = join(CACHE, 'jupytext');
const REQUIREMENT = 'jupytext>=1.19,<2';

/**
 * The environment that gives a server jupytext. It is installed outside .venv,
 * where it would replace the contents manager of every server.
 */
export function jupytextEnv(): Record<string, string> {
  whenChanged(join(FOLDER, '.installed'), [__filename], () => {
    rmSync(FOLDER, { recursive: true, force: true });
    python(['-m', 'pip', 'install', '-q', `--target=${FOLDER}`, REQUIREMENT]);
  });
  return {
    PYTHONPATH: FOLDER,
    JUPYTER_CONFIG_PATH: join(FOLDER, 'etc/jupyter'),
    JUPYTER_PATH: join(FOLDER, 'share/jupyter')
  };
}
