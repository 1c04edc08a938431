/** What the runner knows about the job and tells an action only through an input's default. */
export const CONTEXT_INPUTS = {
  matrix: { expression: 'toJSON(matrix)', description: 'It names the legs of a matrix.' },
  'job-id': { expression: 'job.check_run_id', description: 'It ties a report to its job.' },
  'job-status': { expression: 'job.status', description: 'It is the `outcome` when an earlier step failed the job.' },
  'job-workflow': { expression: 'job.workflow_ref', description: 'It shows a job of a reusable workflow.' },
} as const;
