import { readFileSync } from 'node:fs';

const YIELD = 'return setTimeout(resolve, t);';

/**
 * Octokit's retry and throttling plugins queue each request in Bottleneck, which yields to the event loop some fifteen
 * times on the way with `setTimeout(0)`. Node makes each of those a millisecond; `setImmediate` yields at once.
 */
export const promptBottleneck = {
  name: 'prompt-bottleneck',
  setup(build) {
    build.onLoad({ filter: /[\\/]bottleneck[\\/]light\.js$/ }, ({ path }) => {
      const source = readFileSync(path, 'utf8');
      if (!source.includes(YIELD))
        throw new Error(`${path} has changed; update or remove scripts/prompt-bottleneck.mjs`);
      return { contents: source.replace(YIELD, 'return t ? setTimeout(resolve, t) : setImmediate(resolve);') };
    });
  },
};
