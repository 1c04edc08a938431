import { checkKeys, invalid, list, missing, ok, refused } from './answers.js';
import { BUILD_SERVICE, STATES } from './state.js';
import { compileWiql } from './wiql.js';

const MAX_BATCH = 200;
const MAX_RESULTS = 20_000;
const MAX_TEXT_CHARS = 1_000_000;
const COMMENTS_VERSION = '7.1-preview.4';
const WRITABLE = ['System.Title', 'System.State', 'System.Tags', 'System.AreaPath', 'System.Description'];
const REPRO_STEPS = 'Microsoft.VSTS.TCM.ReproSteps';

/** The worst that the service is said to do to text: it drops HTML comments, and escapes what it keeps as Markdown. */
function stored(text, format = 'html') {
  const kept = text.replace(/<!--.*?-->/gs, '');
  return format === 'html' ? kept : kept.replaceAll('&', '&amp;').replaceAll('"', '&quot;').replaceAll('<', '&lt;');
}

function shown({ id, fields, relations, comments, multilineFieldsFormat }, expand) {
  const linked = expand === 'relations' && relations.length > 0 && { relations };
  return { id, fields: { ...fields, 'System.CommentCount': comments.length }, multilineFieldsFormat, ...linked };
}

const inItem = (handle) => (call) => {
  const item = call.azure.workItem(call.params.item);
  return item ? handle(item, call) : missing(`TF401232: Work item ${call.params.item}`);
};
const inComment = (handle) =>
  inItem((item, call) => {
    const comment = item.comments.find(({ id }) => id === Number(call.params.comment));
    if (!comment) return missing('The comment');
    if (call.method !== 'GET' && comment.createdBy.uniqueName !== BUILD_SERVICE) return invalid("another's comment");
    return handle(comment, item, call);
  });
const touch = (azure, item) => Object.assign(item.fields, { 'System.ChangedDate': azure.now() });

function wiql({ azure, query, body }) {
  const changed = (item) => Date.parse(item.fields['System.ChangedDate']);
  const found = azure.workItems
    .filter(compileWiql(body.query, query))
    .sort((a, b) => changed(a) - changed(b) || a.id - b.id);
  const workItems = found.slice(0, Number(query.$top ?? found.length));
  if (workItems.length > MAX_RESULTS) return invalid('VS402337: more than 20000 work items');
  const asOf = azure.now();
  azure.snapshots.set(asOf, structuredClone(workItems));
  return checkKeys(body, ['query']) || ok({ asOf, workItems: workItems.map(({ id }) => ({ id })) });
}

function batch({ azure, body }) {
  if (body.ids.length === 0 || body.ids.length > MAX_BATCH) return invalid('VS403474: 1 to 200 work items');
  const items = azure.snapshots.get(body.asOf) ?? azure.workItems;
  const found = items.filter(({ id }) => body.ids.includes(id)).sort((a, b) => a.id - b.id);
  return (
    checkKeys(body, ['ids'], ['asOf', '$expand', 'errorPolicy']) || list(found.map((item) => shown(item, body.$expand)))
  );
}

/** Gives the refusal, or changes the item. */
function applyPatch(azure, item, patch) {
  const type = item.fields['System.WorkItemType'];
  const fields = {};
  const relations = [];
  for (const { op, path, value } of patch) {
    const name = path.replace('/fields/', '');
    if (op !== 'add') return invalid(`operation ${op}`);
    if (path === '/relations/-') relations.push(value);
    else if (WRITABLE.includes(name) || (name === REPRO_STEPS && type === 'Bug')) fields[name] = stored(value);
    else return invalid(`TF51535: cannot find field ${name}`);
  }
  const state = fields['System.State'];
  if (fields['System.Title']?.length > 255) return invalid('TF401324: the title is too long');
  if (state && !STATES[type][state]) return invalid(`${type} has no state ${state}`);
  if (azure.forbiddenStates.includes(state)) return refused(400, 'TF401320: Rule Error for field State.');
  if (fields['System.Tags'] && azure.denied.includes('createTags')) {
    return refused(403, 'TF401289: The current user does not have permissions to create tags.');
  }
  if (state) fields['Microsoft.VSTS.Common.StateChangeDate'] = azure.now();
  Object.assign(touch(azure, item), fields);
  item.relations.push(...relations);
  return null;
}

function create({ azure, params, body }) {
  const type = params.type.slice(1);
  if (!params.type.startsWith('$') || !STATES[type]) return missing(`VS402323: Work item type ${type}`);
  const item = azure.addWorkItem({ type, author: BUILD_SERVICE });
  const refusal = applyPatch(azure, item, body);
  if (refusal) azure.workItems.pop();
  return refusal ?? ok(shown(item));
}

function states({ params }) {
  const known = STATES[params.type];
  return known ? list(Object.entries(known).map(([name, category]) => ({ name, category }))) : missing('The type');
}

function listComments({ comments }, { azure, query }) {
  const ordered = query.order === 'asc' ? comments : comments.toReversed();
  const start = Number(query.continuationToken ?? 0);
  const end = start + Math.min(Number(query.$top ?? MAX_BATCH), MAX_BATCH, azure.pageSize);
  return ok({ comments: ordered.slice(start, end), ...(end < comments.length && { continuationToken: String(end) }) });
}

function writeComment(item, { azure, query: { format = 'html' }, body }, save) {
  const problem =
    checkKeys(body, ['text']) || (body.text.length > MAX_TEXT_CHARS && invalid('the comment is too long'));
  return problem || (touch(azure, item) && ok(save({ text: stored(body.text, format), format })));
}

const WIT = '/:project/_apis/wit';
const comments = (method, path, handle, query = []) => ({
  at: `${method} ${WIT}/workItems/:item/comments${path}`,
  version: COMMENTS_VERSION,
  needs: method === 'GET' ? 'viewWorkItems' : 'editWorkItems',
  query,
  handle,
});

export const BOARDS_ROUTES = {
  wiql: { at: `POST ${WIT}/wiql`, query: ['timePrecision', '$top'], needs: 'viewWorkItems', handle: wiql },
  batch: { at: `POST ${WIT}/workitemsbatch`, needs: 'viewWorkItems', handle: batch },
  states: { at: `GET ${WIT}/workitemtypes/:type/states`, needs: 'viewWorkItems', handle: states },
  getWorkItem: {
    at: `GET ${WIT}/workitems/:item`,
    query: ['$expand'],
    needs: 'viewWorkItems',
    handle: inItem((item, { query }) => ok(shown(item, query.$expand))),
  },
  createWorkItem: { at: `POST ${WIT}/workitems/:type`, patch: true, needs: 'editWorkItems', handle: create },
  updateWorkItem: {
    at: `PATCH ${WIT}/workitems/:item`,
    patch: true,
    needs: 'editWorkItems',
    handle: inItem((item, { azure, body }) => applyPatch(azure, item, body) ?? ok(shown(item))),
  },
  listComments: comments('GET', '', inItem(listComments), ['$top', 'order', 'continuationToken']),
  getComment: comments(
    'GET',
    '/:comment',
    inComment((comment) => ok(comment)),
  ),
  createComment: comments(
    'POST',
    '',
    inItem((item, call) =>
      writeComment(item, call, (text) => call.azure.addWorkItemComment(item, { ...text, author: BUILD_SERVICE })),
    ),
    ['format'],
  ),
  editComment: comments(
    'PATCH',
    '/:comment',
    inComment((comment, item, call) => writeComment(item, call, (text) => Object.assign(comment, text))),
    ['format'],
  ),
  deleteComment: comments(
    'DELETE',
    '/:comment',
    inComment((comment, item) => {
      item.comments.splice(item.comments.indexOf(comment), 1);
      return { status: 204 };
    }),
  ),
};
