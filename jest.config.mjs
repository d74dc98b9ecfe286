export default {
  roots: ['<rootDir>/src'],
  testMatch: ['**/__tests__/*.spec.ts'],
  // Jest leaves one core idle, which on a small machine is half of them.
  maxWorkers: '100%',
  transform: {
    '\\.py$': '<rootDir>/scripts/lib/jestText.cjs',
    '\\.m?[jt]sx?$': ['@swc/jest', { jsc: { target: 'es2022' } }]
  },
  // Jupyter's packages, and a few that they use, ship only as ES modules.
  transformIgnorePatterns: [
    '/node_modules/(?!@jupyter|lib0/|y-protocols/|yjs/|htmlparser2/|dom|entities/|fast-png/|iobuffer/|image-dimensions/|node-diff3/)'
  ]
};
