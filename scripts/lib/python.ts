import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { LABEXTENSION, VENV, venvProgram } from './project';
import { fail, run } from './run';
import { whenChanged } from './stamp';

/** This process's environment, with a virtual environment's programs first. */
export function venvEnv(venv = VENV): NodeJS.ProcessEnv {
  const bin = dirname(venvProgram('python', venv));
  return { ...process.env, PATH: `${bin}${delimiter}${process.env.PATH}` };
}

export function python(args: string[], venv = VENV): void {
  run(venvProgram('python', venv), args);
}

/** Makes an environment hold this package, editable, with these extras of pyproject.toml. */
export function installPython(extras: string[], venv = VENV): void {
  const served = join(venv, 'share/jupyter/labextensions/jupyter-webmcp');
  // Without pip, an earlier attempt to create the environment failed halfway.
  if (!existsSync(venvProgram('pip', venv))) {
    run(findPython(), ['-m', 'venv', venv]);
  }
  const stamps = extras.map(extra => join(venv, `.installed-${extra}`));
  whenChanged(stamps, ['pyproject.toml', 'jupyter-config'], () => {
    console.log(`Installing the Python packages (${extras.join(', ')})`);
    // pip would remove the last install's files through the link.
    rmSync(served, { recursive: true, force: true });
    run(
      venvProgram('python', venv),
      ['-m', 'pip', 'install', '-q', `-e.[${extras.join()}]`],
      { env: { ...process.env, SKIP_JUPYTER_BUILDER: '1' } }
    );
  });
  linkExtension(served);
}

/** With a link in place of pip's copy, Jupyter serves each new build. */
function linkExtension(served: string): void {
  rmSync(served, { recursive: true, force: true });
  mkdirSync(dirname(served), { recursive: true });
  mkdirSync(LABEXTENSION, { recursive: true });
  symlinkSync(LABEXTENSION, served, 'junction');
}

function findPython(): string {
  const isRecent = (program: string): boolean =>
    spawnSync(program, ['-c', 'import sys; assert sys.version_info >= (3, 10)'])
      .status === 0;
  const { PYTHON } = process.env;
  return (
    (PYTHON ? [PYTHON] : ['python3', 'python', 'py']).find(isRecent) ??
    fail(
      'Python 3.10 or later is needed. Install it, or set PYTHON to its path.'
    )
  );
}
