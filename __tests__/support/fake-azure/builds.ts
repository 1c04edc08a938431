import { zipSync } from 'fflate';
import { invalid, list, missing, ok } from './answers.js';

const shown = ({ records, logs, artifacts, ...build }) => build;
const inBuild = (handle) => (call) => {
  const build = call.azure.build(call.params.build);
  return build ? handle(build, call) : missing(`Build ${call.params.build}`);
};

export function zipOf({ name, files }) {
  const entries = Object.entries(files).map(([path, data]) => [`${name}/${path}`, Buffer.from(data)]);
  return {
    status: 200,
    headers: { 'content-type': 'application/zip' },
    body: Buffer.from(zipSync(Object.fromEntries(entries))),
  };
}

function listBuilds({ azure, query }) {
  if (Boolean(query.repositoryId) !== Boolean(query.repositoryType))
    return invalid('repositoryId needs repositoryType');
  const time = { queueTimeDescending: 'queueTime', finishTimeDescending: 'finishTime' }[query.queryOrder];
  if (!time) return invalid(`queryOrder ${query.queryOrder}`);
  if (query.definitions && !/^\d+(,\d+)*$/.test(query.definitions)) return invalid('definitions takes ids');
  const wanted = (given, value) => given === undefined || given.split(',').includes(String(value));
  const builds = azure.builds
    .filter(
      (build) =>
        wanted(query.repositoryId, build.repository.id) &&
        wanted(query.definitions, build.definition.id) &&
        wanted(query.branchName, build.sourceBranch) &&
        wanted(query.reasonFilter, build.reason) &&
        wanted(query.statusFilter, build.status) &&
        (!query.tagFilters || build.tags.includes(query.tagFilters)) &&
        (!query.minTime || Date.parse(build[time]) >= Date.parse(query.minTime)),
    )
    .sort((a, b) => Date.parse(b[time]) - Date.parse(a[time]));
  const start = Number(query.continuationToken?.replace('after +', '') ?? 0);
  const end = start + Math.min(Number(query.$top ?? 1000), azure.pageSize);
  return list(
    builds.slice(start, end).map(shown),
    end < builds.length ? { 'x-ms-continuationtoken': `after +${end}` } : {},
  );
}

function listArtifacts(build, { azure }) {
  return list(
    build.artifacts.map(({ id, name, type, files, downloadUrl }) => {
      const artifactsize = String(Object.values(files).reduce((sum, data) => sum + data.length, 0));
      const own = `${azure.url}/_apis/artifact/${build.id}/${id}/content?format=zip`;
      return { id, name, resource: { type, downloadUrl: downloadUrl ?? own, properties: { artifactsize } } };
    }),
  );
}

function artifactContent(build, { azure, params, headers }) {
  const artifact = build.artifacts.find(({ id }) => id === Number(params.artifact));
  if (!artifact) return missing('The artifact');
  if (headers.accept.includes('api-version')) return invalid('the artifact service takes no api-version');
  if (artifact.type === 'Container') return zipOf(artifact);
  return { status: 302, headers: { location: `${azure.blobUrl}/${build.id}/${artifact.id}?sig=signed` } };
}

function log(build, { params, headers }) {
  const text = build.logs[Number(params.log) - 1];
  if (text === undefined) return missing('The log');
  if (headers.accept !== 'text/plain') return list(text.split('\r\n'));
  return { status: 200, headers: { 'content-type': 'text/plain' }, body: Buffer.from(text) };
}

function definition({ azure, params }) {
  const found = azure.builds.find((build) => build.definition.id === Number(params.definition))?.definition;
  const repository = { defaultBranch: 'refs/heads/add-pipeline', properties: { defaultBranch: azure.defaultBranch } };
  return found ? ok({ ...found, repository }) : missing('The definition');
}

function definitions({ azure, query }) {
  const named = azure.builds.map((build) => build.definition).filter(({ name }) => name === query.name);
  return list([...new Set(named)]);
}

function addTag(build, { params }) {
  if (/[:/]/.test(params.tag)) return invalid('a tag in the path may hold no colon or slash');
  build.tags = [...new Set([...build.tags, params.tag])];
  return list(build.tags);
}

const BUILD = '/:project/_apis/build/builds/:build';
const BUILD_FILTERS = ['repositoryId', 'repositoryType', 'definitions', 'branchName', 'reasonFilter', 'statusFilter'];

export const BUILD_ROUTES = {
  listBuilds: {
    at: 'GET /:project/_apis/build/builds',
    query: [...BUILD_FILTERS, 'tagFilters', 'minTime', 'queryOrder', '$top', 'continuationToken'],
    needs: 'viewBuilds',
    handle: listBuilds,
  },
  getBuild: { at: `GET ${BUILD}`, needs: 'viewBuilds', handle: inBuild((build) => ok(shown(build))) },
  retry: {
    at: `PATCH ${BUILD}`,
    query: ['retry'],
    needs: 'queueBuilds',
    handle: inBuild((build) => ok(shown(Object.assign(build, { status: 'inProgress' })))),
  },
  timeline: { at: `GET ${BUILD}/timeline`, needs: 'viewBuilds', handle: inBuild(({ records }) => ok({ records })) },
  log: { at: `GET ${BUILD}/logs/:log`, needs: 'viewBuilds', handle: inBuild(log) },
  listArtifacts: { at: `GET ${BUILD}/artifacts`, needs: 'viewBuilds', handle: inBuild(listArtifacts) },
  addTag: { at: `PUT ${BUILD}/tags/:tag`, needs: 'tagBuilds', handle: inBuild(addTag) },
  definition: { at: 'GET /:project/_apis/build/definitions/:definition', needs: 'viewBuilds', handle: definition },
  definitions: {
    at: 'GET /:project/_apis/build/definitions',
    query: ['name'],
    needs: 'viewBuilds',
    handle: definitions,
  },
  artifactContent: {
    at: 'GET /_apis/artifact/:build/:artifact/content',
    version: null,
    query: ['format'],
    needs: 'viewBuilds',
    handle: inBuild(artifactContent),
  },
};
