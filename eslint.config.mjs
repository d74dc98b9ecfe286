import js from '@eslint/js';
import { defineConfig, includeIgnoreFile } from 'eslint/config';
import { dirname, relative, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import ts from 'typescript-eslint';

/** The parts of a folder, top to bottom. Each imports only from lower lines. */
const LAYERS = {
  src: [['index.ts', 'plugins'], ['hosts'], ['tokens.ts', 'engine']],
  'src/hosts': [
    ['page', 'keeper', 'memory'],
    ['jupyter', 'model']
  ],
  'src/engine': [
    ['engine.ts'],
    ['calls'],
    ['tools'],
    ['runs', 'commands'],
    ['results'],
    ['kernels'],
    ['notebooks'],
    ['documents'],
    ['storage'],
    ['host.ts', 'ports'],
    ['activity', 'guardrails', 'render'],
    ['core']
  ]
};

/** All that the engine may take from npm. Nothing here needs a page, or Node. */
const ENGINE_PACKAGES = [
  '@jupyterlab/(coreutils|nbformat|services)',
  '@lumino/(coreutils|signaling)',
  '(crc-32|fastest-levenshtein|htmlparser2|image-dimensions|node-diff3)',
  '(lib0/.*|picomatch/posix|smol-toml|yaml|zod/mini)'
];

/** The part of each layered folder that a path is in, as its line and name. */
function placesOf(path) {
  return Object.entries(LAYERS).map(([folder, lines]) => {
    const [name] = relative(resolve(import.meta.dirname, folder), path).split(
      sep
    );
    const isPart = part => part === name || part === `${name}.ts`;
    const line = lines.findIndex(parts => parts.some(isPart));
    return line < 0 ? undefined : { line, part: lines[line].find(isPart) };
  });
}

function faultIn(file, source) {
  if (!source.startsWith('.')) {
    const isEngine = file.startsWith(
      resolve(import.meta.dirname, 'src/engine') + sep
    );
    const isAllowed = ENGINE_PACKAGES.some(name =>
      new RegExp(`^${name}$`).test(source)
    );
    return (
      isEngine && !isAllowed && 'The engine may import only ENGINE_PACKAGES'
    );
  }
  const targets = placesOf(resolve(dirname(file), source));
  const goesUp = placesOf(file).some((from, index) => {
    const to = targets[index];
    if (!from || !to || from.part === to.part) {
      return false;
    }
    // On one line, a file may use the folder beside it.
    return (
      to.line < from.line ||
      (to.line === from.line && !from.part.endsWith('.ts'))
    );
  });
  return goesUp && 'A part may import only from the LAYERS below it';
}

const importDirection = {
  create: context => ({
    'Literal.source': node => {
      const fault = faultIn(context.filename, node.value);
      if (fault) {
        context.report({ node, message: `${fault} (eslint.config.mjs).` });
      }
    }
  })
};

export default defineConfig(
  includeIgnoreFile(fileURLToPath(new URL('.gitignore', import.meta.url))),
  js.configs.recommended,
  ts.configs.recommended,
  {
    files: ['**/*.{js,cjs,mjs}'],
    languageOptions: {
      globals: {
        console: 'readonly',
        module: 'readonly',
        process: 'readonly',
        URL: 'readonly'
      }
    }
  },
  {
    files: ['src/**/*.{ts,tsx}'],
    ignores: ['**/__tests__/**'],
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } }
  },
  {
    files: ['{bench,scripts,src}/**/*.{ts,tsx}'],
    ignores: ['**/__tests__/**'],
    rules: {
      '@typescript-eslint/explicit-function-return-type': [
        'error',
        { allowExpressions: true }
      ]
    }
  },
  {
    rules: {
      '@typescript-eslint/no-unused-vars': [
        'error',
        { argsIgnorePattern: '^_', ignoreRestSiblings: true }
      ]
    }
  },
  {
    files: ['bench/**', 'ui-tests/**', '**/__tests__/**'],
    rules: {
      '@typescript-eslint/no-explicit-any': 'off',
      // Playwright reads a fixture's needs from its first parameter's pattern.
      'no-empty-pattern': 'off'
    }
  },
  {
    files: ['src/**/*.{ts,tsx}'],
    ignores: ['**/__tests__/**'],
    plugins: { project: { rules: { 'import-direction': importDirection } } },
    rules: {
      'project/import-direction': 'error',
      // A port's methods are all asynchronous, also where one host has the answer at hand.
      '@typescript-eslint/require-await': 'off'
    }
  },
  {
    // Node's types give the engine its timers, but it must run anywhere.
    files: ['src/engine/**'],
    ignores: ['**/__tests__/**'],
    rules: {
      'no-restricted-globals': [
        'error',
        'Buffer',
        'global',
        'navigator',
        'process',
        'require',
        'setImmediate'
      ]
    }
  }
);
