import { expect, test } from 'vitest';
import { PROJECT_ID, REPOSITORY_ID } from '../../support/fake-azure/index.js';
import { startTracker } from './service.js';

const [FIRST, SECOND, MERGE] = ['1', '2', '3'].map((digit) => digit.repeat(40));
const DRAFT = { title: 'KeyError in load', body: 'dejafail: v1:3f9c0a17d2b4e6f8', labels: ['ci'] };
const duplicateOf = (id) => ({
  rel: 'System.LinkTypes.Duplicate-Reverse',
  url: `https://host/_apis/wit/workItems/${id}`,
});
const link = (kind, id, day, repository = REPOSITORY_ID) => ({
  rel: 'ArtifactLink',
  url: `vstfs:///Git/${kind}/${PROJECT_ID}%2f${repository}%2F${id}`,
  attributes: { resourceCreatedDate: `2026-01-0${day}T00:00:00Z` },
});

test.each([
  ['Triage', {}, 'open'],
  ['Underway', { 'System.Reason': 'Duplicate' }, 'open'],
  ['Mended', { 'System.Reason': 'Fixed' }, 'completed'],
  ['Mended', { 'System.Reason': 'Cannot Reproduce' }, 'not-planned'],
  ['Shipped', { 'System.Reason': 'Verified', 'Microsoft.VSTS.Common.ResolvedReason': 'As Designed' }, 'not-planned'],
  ['Shipped', { 'System.Reason': 'Duplicate' }, 'duplicate'],
  ['Dropped', {}, 'not-planned'],
  ['No longer in the process', {}, 'not-planned'],
])('a bug in the state %s with %j is %s', async (state, fields, expected) => {
  const { azure, issues } = await startTracker();
  azure.addWorkItem({ state, fields });
  expect(await issues.getIssue(1)).toMatchObject({ state: expected, label: 'AB#1' });
});

test('reads the description, the repro steps and Markdown fields', async () => {
  const { azure, issues } = await startTracker();
  const fields = { 'System.Description': 'in vector&lt;int&gt; and <module>' };
  azure.addWorkItem({ html: '<b>steps</b>', fields, multilineFieldsFormat: { 'System.Description': 'markdown' } });
  expect((await issues.getIssue(1)).body).toBe('in vector<int> and <module>\n\nsteps');
});

test('lists one area, without test cases, whatever quotes its name holds', async () => {
  const { azure, issues } = await startTracker({}, { areaPath: "Road Works\\Tester's" });
  const fields = { 'System.AreaPath': "Road Works\\Tester's\\Net" };
  azure.addWorkItem({ title: 'inside', type: 'Issue', fields });
  azure.addWorkItem({ title: 'a test case', type: 'Test Case', fields });
  azure.addWorkItem({ title: 'outside' });
  expect((await issues.listIssues({})).items.map(({ title }) => title)).toEqual(['inside']);
});

test('an edit in the middle of a listing hides no work item', async () => {
  const { azure, issues } = await startTracker();
  for (let n = 0; n < 210; n++) azure.addWorkItem();
  const editLastOfPage = (carryOut) =>
    Object.assign(azure.workItem(200).fields, { 'System.ChangedDate': azure.now() }) && carryOut();
  azure.fault('batch', editLastOfPage, 1);
  const first = await issues.listIssues({});
  const second = await issues.listIssues({ page: first.next });
  expect(new Set([...first.items, ...second.items].map(({ number }) => number)).size).toBe(210);
});

test('reads every page of comments, oldest first', async () => {
  const { azure, issues } = await startTracker({ pageSize: 2 });
  const item = azure.addWorkItem();
  for (const n of [1, 2, 3, 4, 5]) azure.addWorkItemComment(item, { text: `<div>${n}</div>` });
  expect((await issues.listComments(1)).map(({ body }) => body)).toEqual(['1', '2', '3', '4', '5']);
});

test('follows a duplicate, and stops in a circle of them', async () => {
  const { azure, issues } = await startTracker();
  azure.addWorkItem({ id: 1 });
  for (const [id, original] of [
    [2, 1],
    [3, 4],
    [4, 3],
  ])
    azure.addWorkItem({ id, state: 'Shipped', relations: [duplicateOf(original)] });
  expect(await issues.getIssue(2)).toMatchObject({ number: 1, state: 'open' });
  expect((await issues.getIssue(3)).state).toBe('duplicate');
});

test("the closing commit is the last one linked in this repository, or a completed pull request's merge", async () => {
  const { azure, issues } = await startTracker();
  azure.addPull({ number: 7, head: SECOND, status: 'completed', mergeCommit: MERGE });
  azure.addPull({ number: 8, head: SECOND });
  const closing = async (...relations) =>
    issues.closingCommit(await issues.getIssue(azure.addWorkItem({ relations }).id));
  expect(await closing(link('Commit', SECOND, 2), link('Commit', FIRST, 1), link('Commit', MERGE, 3, 'other'))).toBe(
    SECOND,
  );
  expect(await closing(link('Commit', FIRST, 1), link('PullRequestId', 7, 2))).toBe(MERGE);
  expect(await closing(link('PullRequestId', 8, 2))).toBeNull();
});

test('reopens into the next state when a rule of the process forbids the first', async () => {
  const { azure, issues } = await startTracker({ forbiddenStates: ['Triage'] });
  const item = azure.addWorkItem({ state: 'Shipped' });
  await issues.reopen(await issues.getIssue(1));
  expect(item.fields['System.State']).toBe('Underway');
});

test('files in the description of a type that has no repro steps, and without a tag that it may not create', async () => {
  const { azure, issues } = await startTracker({ denied: ['createTags'] }, { workItemType: 'Issue' });
  expect(await issues.file({ ...DRAFT, title: 'x'.repeat(300) })).toMatchObject({ labels: [], ours: true });
  expect(azure.workItems.map(({ fields }) => fields['System.Description'])).toEqual([`<p>${DRAFT.body}</p>\n`]);
});

test('a type that the process lacks names the input', async () => {
  const { issues } = await startTracker({}, { workItemType: 'Defect' });
  await expect(issues.file(DRAFT)).rejects.toThrow(/"Defect".*workItemType/);
});

test("knows a work item by AB#, # or this organisation's address", async () => {
  const { azure, issues } = await startTracker();
  const numberOf = (label, url = null) => issues.numberOf({ number: 12, label, url });
  expect([numberOf('AB#12'), numberOf('#12'), numberOf('', `${azure.url}/Other/_workitems/edit/12/`)]).toEqual([
    12, 12, 12,
  ]);
  expect([numberOf('o/r#12'), numberOf('', `${azure.url}2/Other/_workitems/edit/12`)]).toEqual([null, null]);
});

test("a pull request's status belongs to the push that was tested", async () => {
  const { azure, code } = await startTracker();
  const pull = azure.addPull({ number: 7, pushes: [FIRST, SECOND] });
  const check = { name: 'Dejafail', pullRequest: 7, conclusion: 'success', title: 'ok', detailsUrl: null };
  await code.publishCheck({ ...check, commit: FIRST });
  expect(pull.statuses).toMatchObject([{ iterationId: 1, state: 'succeeded' }]);
});

test("a commit's status is left out where the build may not push", async () => {
  const { azure, code } = await startTracker({ denied: ['commitStatus'] });
  const check = {
    name: 'Dejafail',
    commit: FIRST,
    pullRequest: null,
    conclusion: 'success',
    title: 'ok',
    detailsUrl: null,
  };
  expect([await code.publishCheck(check), azure.commitStatuses]).toEqual([{ annotated: false }, []]);
});

test.each([1, 500])('a prefilled form is HTML, and keeps a stack of %i frames as text', async (frames) => {
  const { tracker } = await startTracker();
  const stack = `KeyError: <img src=x>\n${'  at load\n'.repeat(frames)}`;
  const body = `Seen in [this run](https://ci.example/7) on \`main\`.\n\n\`\`\`text\n${stack}\`\`\`\n\n${DRAFT.body}`;
  const url = tracker.issues.newIssueUrl({ ...DRAFT, body });
  const html = new URL(url).searchParams.get('[Microsoft.VSTS.TCM.ReproSteps]');
  expect(html).toContain('<a href="https://ci.example/7">this run</a> on <code>main</code>');
  expect(html).toMatch(/&lt;img src=x&gt;\n {2}at load\n.*<\/pre>\s*<p>dejafail: v1:3f9c0a17d2b4e6f8<\/p>/s);
  expect(url.length).toBeLessThanOrEqual(2000);
});
