import js from '@eslint/js';
import { defineConfig, includeIgnoreFile } from 'eslint/config';
import { fileURLToPath } from 'node:url';
import ts from 'typescript-eslint';

/** The parts of src/, top to bottom. A folder imports only from lower lines. */
const LAYERS = [
  ['index.ts', 'plugins'],
  ['webmcp', 'connector', 'ui'],
  ['tokens.ts', 'calls'],
  ['tools'],
  ['bridge', 'figures'],
  ['kernels'],
  ['documents'],
  ['tabs', 'activity'],
  ['guardrails', 'render'],
  ['core']
];

const isFile = part => part.endsWith('.ts');

function importDirection(part, line) {
  const beside = LAYERS[line].filter(
    other => other !== part && !isFile(part) && !isFile(other)
  );
  const barred = [...LAYERS.slice(0, line).flat(), ...beside].map(other =>
    other.replace('.ts', '')
  );
  const toSrc = isFile(part) ? '\\.\\x2F' : '(\\.\\.\\x2F)+';
  return {
    files: [isFile(part) ? `src/${part}` : `src/${part}/**`],
    ignores: ['**/__tests__/**'],
    rules: {
      // Unlike no-restricted-imports, a selector also sees import().
      'no-restricted-syntax': [
        'error',
        {
          selector: `Literal.source[value=/^${toSrc}(${barred.join('|')})(\\x2F|$)/]`,
          message: `${part} may import only from the layers below it (LAYERS in eslint.config.mjs).`
        }
      ]
    }
  };
}

export default defineConfig(
  includeIgnoreFile(fileURLToPath(new URL('.gitignore', import.meta.url))),
  js.configs.recommended,
  ts.configs.recommended,
  {
    files: ['**/*.{js,mjs}'],
    languageOptions: {
      globals: { console: 'readonly', process: 'readonly', URL: 'readonly' }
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
  LAYERS.flatMap((parts, line) =>
    parts.map(part => importDirection(part, line))
  ),
  {
    files: ['src/core/**'],
    rules: {
      'no-restricted-globals': ['error', 'document', 'navigator', 'window']
    }
  }
);
