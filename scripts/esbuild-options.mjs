import { oneChunk } from './one-chunk.mjs';
import { promptBottleneck } from './prompt-bottleneck.mjs';
import { withoutUnusedToolkitParts } from './unused-toolkit-parts.mjs';

/** Commander loads child_process, and net with it, only to run subcommands that are programs. We have none. */
const withoutSubprocessesInCommander = {
  name: 'without-subprocesses-in-commander',
  setup(build) {
    build.onResolve({ filter: /^node:child_process$/ }, ({ path, importer }) =>
      /[\\/]commander[\\/]/.test(importer) ? { path, namespace: 'empty' } : undefined,
    );
    build.onLoad({ filter: /./, namespace: 'empty' }, () => ({ contents: '' }));
  },
};

/** These start the artifact thread, whose loading then overlaps with everything else. */
const ACTION_START = ['src/entry/action.ts', 'src/entry/action/exit.ts', 'src/hosts/github-actions/artifact-thread.ts'];

/** How everything that ships is bundled. Split, so that a run loads only the chunks that it uses. */
export const bundleOptions = {
  bundle: true,
  splitting: true,
  minify: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  legalComments: 'none',
  chunkNames: 'chunks/[name]-[hash]',
  // Keeps the output the same when node_modules is a link.
  preserveSymlinks: true,
  // Bundled CommonJS packages call require() for Node's own modules.
  banner: {
    js: "import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);",
  },
  plugins: [
    withoutUnusedToolkitParts,
    withoutSubprocessesInCommander,
    promptBottleneck,
    oneChunk('src/entry/cli/triage.ts', ACTION_START),
  ],
  logLevel: 'warning',
};
