// Plain JavaScript with no imports from npm: this runs before anything is installed.
import { execSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

/** @type {(path: string) => any} */
const readJson = path => JSON.parse(readFileSync(path, 'utf8'));

/** @type {(entry: [string, { version: string, optional?: boolean }]) => boolean} */
const isInstalled = ([folder, { version, optional }]) =>
  existsSync(`${folder}/package.json`)
    ? readJson(`${folder}/package.json`).version === version
    : optional === true;

const locked = Object.entries(readJson('package-lock.json').packages);
if (!locked.filter(([folder]) => folder).every(isInstalled)) {
  console.log('Installing the npm packages into node_modules');
  execSync('npm install --no-save --include=dev --no-audit --no-fund', {
    stdio: 'inherit'
  });
}
