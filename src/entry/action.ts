// These two load nothing else of ours, so that the artifact thread starts at once.
import { createArtifactThread, whyNoArtifactService } from '../hosts/github-actions/artifact-thread.js';
import { exit, exitAfterCrash } from './action/exit.js';

const input = (name: string): string => process.env[`INPUT_${name}`]?.trim().toLowerCase() ?? '';
const blocks = input('FAIL-ON') !== 'none';
// This also catches what the rest of this file throws.
process.on('uncaughtException', (error) => exitAfterCrash(error, { blocks }));

const script = new URL('./artifact-worker.cjs', import.meta.url);
const thread = whyNoArtifactService(process.env) ?? createArtifactThread(script, { ...process.env });
// First of all, since it takes longest to load.
if (typeof thread !== 'string' && input('MODE') !== 'setup' && input('UPLOAD-REPORT') !== 'false') thread.start();

const { runMain } = await import('./action/main.js');
await runMain(thread);
exit(Number(process.exitCode ?? 0));
