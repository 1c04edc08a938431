const leftOut = (name) =>
  `export function ${name}() { throw new Error('${name} is left out of the bundle by scripts/unused-toolkit-parts.mjs'); }`;

/** What the Actions toolkit imports, and the names that it takes from each. */
const STAND_INS = new Map([
  ['undici', leftOut('ProxyAgent')],
  ['@actions/github', leftOut('getOctokit')],
  ['@actions/github/lib/utils', 'export const defaults = {};'],
  ['@octokit/plugin-request-log', leftOut('requestLog')],
  ['@octokit/plugin-retry', leftOut('retry')],
  ['unzip-stream', `${leftOut('Extract')} export default { Extract };`],
]);

/**
 * The toolkit loads 700 KB for two things that we never ask of it: reading other runs (`findBy`) and unpacking a
 * download. We do both ourselves, with caps on size, so every step would pay for loading them and nothing else.
 */
export const withoutUnusedToolkitParts = {
  name: 'without-unused-toolkit-parts',
  setup(build) {
    build.onResolve({ filter: /^(undici|unzip-stream|@actions\/github|@octokit\/plugin-)/ }, ({ path, importer }) =>
      /[\\/]@actions[\\/]/.test(importer) && STAND_INS.has(path) ? { path, namespace: 'left-out' } : undefined,
    );
    build.onLoad({ filter: /./, namespace: 'left-out' }, ({ path }) => ({ contents: STAND_INS.get(path) }));
  },
};
