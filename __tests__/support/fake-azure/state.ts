import { randomUUID } from 'node:crypto';

export const PROJECT_ID = '5f1c0d6e-0000-4000-8000-00000000cafe';
export const REPOSITORY_ID = '9a7b3c2d-0000-4000-8000-00000000beef';
export const BUILD_SERVICE = 'build-service';
export const BUILD_ID = 9001;
export const COMMIT = 'a'.repeat(40);

/** Neither type has the names that a process ships with: only the categories tell what a state means. */
export const STATES = {
  Bug: { Triage: 'Proposed', Underway: 'InProgress', Mended: 'Resolved', Shipped: 'Completed', Dropped: 'Removed' },
  Issue: { Waiting: 'Proposed', Doing: 'InProgress', Finished: 'Completed' },
  'Test Case': { Design: 'Proposed', Retired: 'Completed' },
};

export const identity = (name) => ({ id: `id-of-${name}`, displayName: name, uniqueName: name });

/** What the project holds. Tests seed it with the `add…` methods, and may read or change the lists directly. */
export function createState({ repository, defaultBranch }) {
  let lastId = 1000;
  let lastTime = 0;
  const state = {
    repository,
    defaultBranch,
    builds: [],
    workItems: [],
    pulls: [],
    commits: new Map(),
    commitStatuses: [],
    nextId: () => ++lastId,
    now() {
      lastTime = Math.max(lastTime + 1, Date.now());
      return new Date(lastTime).toISOString();
    },

    /** `pull` is { number, head, branch, fork }. */
    addBuild({ id = state.nextId(), branch = defaultBranch, pull, pipeline = 'CI', ...fields } = {}) {
      const time = state.now();
      const onGitHub = repository.type !== 'TfsGit';
      const trigger = pull && {
        reason: 'pullRequest',
        sourceBranch: `refs/pull/${pull.number}/merge`,
        sourceVersion: 'f'.repeat(40),
        triggerInfo: {
          'pr.number': String(pull.number),
          'pr.isFork': pull.fork ? 'True' : 'False',
          ...(onGitHub && { 'pr.sourceSha': pull.head, 'pr.sourceBranch': pull.branch ?? 'topic' }),
        },
        parameters: JSON.stringify({
          'system.pullRequest.sourceCommitId': pull.head,
          'system.pullRequest.sourceBranch': `${onGitHub ? '' : 'refs/heads/'}${pull.branch ?? 'topic'}`,
        }),
      };
      const named = state.builds.find((other) => other.definition.name === pipeline);
      const build = {
        id,
        status: 'completed',
        result: 'succeeded',
        reason: 'individualCI',
        sourceBranch: `refs/heads/${branch}`,
        sourceVersion: COMMIT,
        queueTime: time,
        startTime: time,
        finishTime: time,
        definition: named?.definition ?? { id: state.nextId(), name: pipeline },
        repository,
        tags: [],
        records: [],
        logs: [],
        artifacts: [],
        ...trigger,
        ...fields,
      };
      state.builds.push(build);
      return build;
    },

    build: (id) => state.builds.find((build) => build.id === Number(id)),

    addRecord(build, { log, ...fields }) {
      const siblings = build.records.filter((record) => record.parentId === (fields.parentId ?? null));
      const record = {
        id: randomUUID(),
        parentId: null,
        order: siblings.length + 1,
        attempt: 1,
        state: 'completed',
        result: 'succeeded',
        startTime: new Date(Date.now() - 60_000).toISOString(),
        finishTime: state.now(),
        errorCount: 0,
        warningCount: 0,
        log: log === undefined ? null : state.addLog(build, log),
        ...fields,
      };
      // The service gives them in no order.
      build.records.unshift(record);
      return record;
    },

    /** Stamps each line, as an agent does. */
    addLog(build, text) {
      const stamped = text.replace(/^(?=.|\n)/gm, '2026-03-01T10:00:00.1234567Z ').replaceAll('\n', '\r\n');
      return { id: build.logs.push(`\ufeff${stamped}`), type: 'Container' };
    },

    addJob(build, { name = 'Test', stage = '__default', ...fields } = {}) {
      const known = build.records.find((record) => record.type === 'Stage' && record.name === stage);
      const parent = known ?? state.addRecord(build, { type: 'Stage', name: stage });
      const phase = state.addRecord(build, { type: 'Phase', name, parentId: parent.id });
      const job = state.addRecord(build, { type: 'Job', name, parentId: phase.id, ...fields });
      state.addRecord(build, { type: 'Task', name: 'Initialize job', parentId: job.id, log: 'Agent name: agent-04\n' });
      return { build, stage, record: job };
    },

    addStep(job, { name = 'Run tests', result = 'succeeded', log = '', ...fields } = {}) {
      const errorCount = result === 'succeeded' || result === 'skipped' ? 0 : 1;
      const defaults = { type: 'Task', parentId: job.record.id, name, result, errorCount, task: { id: randomUUID() } };
      return state.addRecord(job.build, { ...defaults, log: log ?? undefined, ...fields });
    },

    /** `type` is Container (a build artifact) or PipelineArtifact. `downloadUrl` replaces the service's own. */
    addArtifact(build, { name, files = {}, type = 'Container', downloadUrl }) {
      const artifact = { id: state.nextId(), name, files, type, downloadUrl };
      build.artifacts.push(artifact);
      return artifact;
    },

    /** `html` is its repro steps or description. `fields` sets others by their reference names. */
    addWorkItem({ id, type = 'Bug', title = 'A work item', html, tags = [], author = 'maintainer', ...more } = {}) {
      const { state: name = Object.keys(STATES[type])[0], changed = '2026-01-01T00:00:00Z', fields, ...rest } = more;
      const item = {
        id: id ?? Math.max(0, ...state.workItems.map((other) => other.id)) + 1,
        fields: {
          'System.WorkItemType': type,
          'System.AreaPath': 'Road Works',
          'System.Title': title,
          'System.State': name,
          'System.CreatedBy': identity(author),
          'System.ChangedDate': changed,
          'Microsoft.VSTS.Common.StateChangeDate': changed,
          ...(tags.length > 0 && { 'System.Tags': tags.join('; ') }),
          ...(html && { [type === 'Bug' ? 'Microsoft.VSTS.TCM.ReproSteps' : 'System.Description']: html }),
          ...fields,
        },
        relations: [],
        comments: [],
        ...rest,
      };
      state.workItems.push(item);
      return item;
    },

    workItem: (id) => state.workItems.find((item) => item.id === Number(id)),

    addWorkItemComment(item, { text, format = 'html', author = 'maintainer', createdDate = state.now() }) {
      const comment = { id: state.nextId(), text, format, createdBy: identity(author), createdDate };
      item.comments.push(comment);
      return comment;
    },

    /** `pushes` are the heads that it has had, oldest first. */
    addPull({ number = state.nextId(), head, pushes = [head], branch = 'topic', status = 'active', mergeCommit }) {
      const pull = { number, pushes, branch, status, mergeCommit, threads: [], statuses: [] };
      state.pulls.push(pull);
      state.addThread(pull, { content: 'Policy status has been updated', author: 'system', commentType: 'system' });
      return pull;
    },

    addThread(pull, { content, author = 'maintainer', commentType = 'text', status = 'active' }) {
      const comments = [{ id: 1, parentCommentId: 0, author: identity(author), content, commentType }];
      const thread = { id: state.nextId(), publishedDate: state.now(), status, comments, isDeleted: false };
      pull.threads.push(thread);
      return thread;
    },

    ourThreads: (pull) => pull.threads.filter((t) => !t.isDeleted && t.comments[0].author.uniqueName === BUILD_SERVICE),

    addCommit(sha, { parents = [], time = '2026-01-01T00:00:00Z' } = {}) {
      state.commits.set(sha, { parents, time });
    },
  };
  return state;
}
