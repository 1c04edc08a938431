import { createGitHubTracker } from '../../../src/trackers/github/tracker.js';
import { startFakeGitHub } from '../../support/fake-github/index.js';
import { describeTracker } from '../contract.js';

const service = (options) => async () => {
  const hub = await startFakeGitHub(options);
  return {
    tracker: createGitHubTracker(hub.settings()),
    addIssue: ({ state = 'open', ...fields }) => hub.addIssue({ ...fields, state: state.replace('-', '_') }).number,
    addComment: (issue, body) => hub.addComment(issue, { body, author: 'outsider' }),
    addPullRequest: (pull) => ({ number: hub.addPull(pull).number, repository: hub.repository }),
    addCommit: hub.addCommit,
    checks(commit) {
      const all = [...hub.checkRuns, ...hub.statuses].filter((check) => check.commit === commit);
      const latest = new Map(all.map((check) => [check.name ?? check.context, check.conclusion ?? check.state]));
      return [...latest].map(([name, result]) => ({ name, passed: result === 'success' }));
    },
    loseNextAnswer: () => hub.fault({ on: 'issues/create-comment', kind: 'lost-answer' }),
    refuseWrites() {
      hub.permissions = { issues: 'read', 'pull-requests': 'read' };
    },
  };
};

describeTracker("GitHub with a workflow's token", service({}));
describeTracker(
  'GitHub Enterprise Server with a personal token',
  service({ enterprise: true, login: 'release-robot' }),
);
