import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    // These need more than Node, and have their own npm scripts.
    exclude: process.env.npm_lifecycle_event?.startsWith('test:') ? [] : ['test/system/**'],
    globalSetup: 'test/build.ts',
    testTimeout: 120_000,
  },
});
