import { strToU8, unzipSync, zipSync } from 'fflate';

export const BOT = 'github-actions[bot]';

/** What the repository holds. Tests seed it with the `add…` methods, and may read or change the lists directly. */
export function createState({ repository, defaultBranch }) {
  let lastId = 1000;
  const state = {
    repository,
    defaultBranch,
    issues: [],
    comments: [],
    pulls: [],
    checkRuns: [],
    statuses: [],
    commits: new Map(),
    runs: new Map(),
    jobs: [],
    artifacts: [],
    /** Ids of the runs whose failed jobs were re-run. */
    reruns: [],
    /** Logins with write access. */
    maintainers: new Set(['maintainer']),
    nextId: () => ++lastId,
    /** Whole seconds, as GitHub gives them. */
    now: () => new Date().toISOString().replace(/\.\d+/, ''),

    /**
     * `state` is open, completed, not_planned or duplicate. Also: closingCommit, duplicateOf (a number), deleted,
     * transferredTo ({ repository, number }), and `repository` for an issue that lives elsewhere.
     */
    addIssue(fields = {}) {
      const home = fields.repository ?? repository;
      const numbers = state.issues.filter((issue) => issue.repository === home).map((issue) => issue.number);
      const closed = (fields.state ?? 'open') !== 'open';
      const updatedAt = fields.updatedAt ?? '2026-01-01T00:00:00Z';
      const issue = {
        id: state.nextId(),
        repository,
        number: Math.max(0, ...numbers) + 1,
        title: 'An issue',
        body: '',
        author: 'maintainer',
        state: 'open',
        labels: [],
        locked: false,
        updatedAt,
        closedAt: closed ? updatedAt : null,
        ...fields,
      };
      state.issues.push(issue);
      return issue;
    },

    issue: (number, home = repository) => state.issues.find((i) => i.number === number && i.repository === home),

    addComment(issue, fields = {}) {
      const createdAt = fields.createdAt ?? state.now();
      const defaults = { repository, body: '', author: 'maintainer', createdAt, updatedAt: createdAt };
      const comment = { id: state.nextId(), issue, ...defaults, ...fields };
      state.comments.push(comment);
      return comment;
    },

    commentsOn: (number, home = repository) =>
      state.comments.filter((c) => c.issue === number && c.repository === home),

    /** `head` is a commit; `headRepository` differs for a fork. */
    addPull({ number, head, branch = 'topic', headRepository = repository, state: pullState = 'open' }) {
      const issue = state.addIssue({ ...(number && { number }), title: 'A pull request', pull: true });
      const pull = { number: issue.number, head, branch, headRepository, state: pullState };
      state.pulls.push(pull);
      return pull;
    },

    addCommit(sha, { parents = [], time = '2026-01-01T00:00:00Z' } = {}) {
      state.commits.set(sha, { parents, time });
    },

    /** Artifacts and jobs take their branch and origin from their run. */
    addRun({ id, ...fields }) {
      const defaults = { attempt: 1, workflow: 'CI', event: 'push', commit: 'a'.repeat(40), branch: defaultBranch };
      const run = { id: Number(id), ...defaults, fork: false, status: 'completed', ...fields };
      state.runs.set(run.id, run);
      return run;
    },

    /** `conclusion` is null while the job runs. */
    addJob({ runId = 9001, ...fields }) {
      const defaults = { name: 'test', attempt: 1, conclusion: 'success', log: '' };
      const job = { id: state.nextId(), runId: Number(runId), ...defaults, ...fields };
      state.jobs.push(job);
      return job;
    },

    /** Give `files` ({ name: text or bytes }) or a ready `zip`. The other fields describe its run, if that is new. */
    addArtifact({ name, files = {}, zip, runId = 9001, createdAt = state.now(), expired = false, ...run }) {
      if (!state.runs.has(Number(runId))) state.addRun({ id: runId, ...run });
      const entries = Object.entries(files).map(([path, data]) => [
        path,
        typeof data === 'string' ? strToU8(data) : data,
      ]);
      const bytes = Buffer.from(zip ?? zipSync(Object.fromEntries(entries)));
      const artifact = { id: state.nextId(), name, runId: Number(runId), createdAt, expired, zip: bytes };
      state.artifacts.push(artifact);
      return artifact;
    },

    /** An artifact's files, as { name: text }. */
    filesOf: ({ zip }) =>
      Object.fromEntries(Object.entries(unzipSync(zip)).map(([name, data]) => [name, Buffer.from(data).toString()])),
  };
  return state;
}
