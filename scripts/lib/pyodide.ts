import { createHash } from 'node:crypto';
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import manifest from '../../package.json';
import { ROOT } from './project';
import { python } from './python';

interface LockedPackage {
  name: string;
  version: string;
  file_name: string;
  sha256: string;
  depends: string[];
}

interface Lock {
  info: { abi_version: string; python: string };
  packages: Record<string, LockedPackage>;
}

const PYODIDE = join(ROOT, 'node_modules/pyodide');

/** What the kernel loads as it starts. */
const KERNEL_NEEDS = ['micropip', 'ipython', 'jedi'];
/** Needed too, but missing from Pyodide's own distribution. */
const UNLISTED = ['comm==0.2.3', 'ipython-pygments-lexers==1.1.1'];

const normalized = (name: string): string =>
  name.toLowerCase().replaceAll('_', '-');

/**
 * Fills a folder with a Pyodide whose kernel starts with no network, and with
 * `wheels` (pip requirements). Its other packages load from Pyodide's CDN.
 */
export function assemblePyodide(
  folder: string,
  venv: string,
  wheels: string[]
): void {
  cpSync(PYODIDE, folder, { recursive: true });
  const lockFile = join(folder, 'pyodide-lock.json');
  const lock: Lock = JSON.parse(readFileSync(lockFile, 'utf8'));
  const pinned = [...withDependencies(lock, KERNEL_NEEDS)].map(
    name => `${name}==${lock.packages[name].version}`
  );
  python(
    [
      ...['-m', 'pip', 'download', '-q', '--no-deps', '--only-binary=:all:'],
      `--platform=pyemscripten_${lock.info.abi_version}_wasm32`,
      `--python-version=${lock.info.python}`,
      `--dest=${folder}`,
      ...[...pinned, ...UNLISTED, ...wheels]
    ],
    venv
  );

  const cdn = `https://cdn.jsdelivr.net/pyodide/v${manifest.devDependencies.pyodide}/full`;
  for (const entry of Object.values(lock.packages)) {
    entry.file_name = `${cdn}/${entry.file_name}`;
  }
  for (const file of readdirSync(folder)) {
    if (file.endsWith('.whl')) {
      lockWheel(lock, folder, file);
    }
  }
  lock.packages.ipython.depends.push('ipython-pygments-lexers');
  writeFileSync(lockFile, JSON.stringify(lock));
}

function withDependencies(lock: Lock, names: string[]): Set<string> {
  const found = new Set(names);
  for (const name of found) {
    lock.packages[name].depends.forEach(other => found.add(normalized(other)));
  }
  return found;
}

function lockWheel(lock: Lock, folder: string, file: string): void {
  const [distribution, version] = file.split('-');
  const name = normalized(distribution);
  const defaults = {
    name,
    depends: [],
    imports: [distribution],
    install_dir: 'site',
    package_type: 'package'
  };
  lock.packages[name] = {
    ...(lock.packages[name] ?? defaults),
    version,
    file_name: file,
    sha256: createHash('sha256')
      .update(readFileSync(join(folder, file)))
      .digest('hex')
  };
}
