import { exit, exitAfterCrash } from './action/exit.js';

// Tidying up never fails a job.
process.on('uncaughtException', (error) => exitAfterCrash(error, { blocks: false }));

const { runPost } = await import('./action/post.js');
await runPost();
exit(0);
