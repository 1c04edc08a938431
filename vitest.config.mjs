import { defineConfig } from 'vitest/config';

// The time limits are generous because many tests compile programs and start processes.
export default defineConfig({
  test: {
    // The default leaves a core free, which on a two-core machine halves the speed.
    maxWorkers: '100%',
    projects: [
      {
        test: {
          name: 'unit',
          include: ['__tests__/**/*.test.ts'],
          exclude: ['__tests__/e2e/**', '**/fixtures/**'],
          testTimeout: 120_000,
          hookTimeout: 120_000,
        },
      },
      {
        test: { name: 'e2e', include: ['__tests__/e2e/**/*.test.ts'], testTimeout: 600_000, hookTimeout: 600_000 },
      },
    ],
  },
});
