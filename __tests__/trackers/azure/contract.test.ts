import { describeTracker } from '../contract.js';
import { startTracker } from './service.js';

const STATES = { open: 'Underway', completed: 'Shipped', 'not-planned': 'Dropped' };

describeTracker('Azure Repos and Boards', async () => {
  const { azure, tracker } = await startTracker();
  return {
    tracker,
    addIssue: ({ title, body, state = 'open', labels, updatedAt }) =>
      azure.addWorkItem({
        title,
        html: body && `<div>${body}</div>`,
        state: STATES[state],
        tags: labels,
        changed: updatedAt,
      }).id,
    addComment: (issue, text) => azure.addWorkItemComment(azure.workItem(issue), { text, format: 'markdown' }),
    addPullRequest: (pull) => ({ number: azure.addPull(pull).number, repository: 'roads' }),
    addCommit: azure.addCommit,
    checks(commit) {
      const statuses = azure.commitStatuses.filter((status) => status.commit === commit);
      const latest = new Map(statuses.map(({ context, state }) => [context.name, state]));
      return [...latest].map(([name, state]) => ({ name, passed: state === 'succeeded' }));
    },
    loseNextAnswer: () => azure.fault('createComment', (carryOut) => carryOut() && 'drop', 1),
    refuseWrites: () => azure.denied.push('pullRequests', 'editWorkItems', 'commitStatus'),
  };
});
