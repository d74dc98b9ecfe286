import { join, resolve } from 'node:path';

export const ROOT = resolve(__dirname, '../..');
export const LABEXTENSION = join(ROOT, 'jupyter_webmcp/labextension');
export const CACHE = join(ROOT, '.cache');
export const DEMO = join(ROOT, 'demo');
export const VENV = join(ROOT, '.venv');

/** The path of a program in a virtual environment. */
export function venvProgram(name: string, venv: string = VENV): string {
  return process.platform === 'win32'
    ? join(venv, 'Scripts', `${name}.exe`)
    : join(venv, 'bin', name);
}
