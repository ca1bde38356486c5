import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    // These need more than Node, and have their own npm scripts.
    exclude: process.env.npm_lifecycle_event?.startsWith('test:') ? [] : ['test/system/**'],
    // The built code is loaded by Node, as it is for users.
    server: { deps: { external: [/\/dist\/(src|workers)\//] } },
    globalSetup: 'test/build.ts',
    maxWorkers: '100%',
    hookTimeout: 120_000,
    testTimeout: 120_000,
  },
});
