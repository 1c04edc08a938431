import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { Ajv } from 'ajv';

const file = createRequire(import.meta.url).resolve('@octokit/openapi/generated/api.github.com.json');
const spec = JSON.parse(readFileSync(file, 'utf8'));
const forBodies = new Ajv({ strict: false, validateFormats: false });
const forParameters = new Ajv({ strict: false, validateFormats: false, coerceTypes: true });

/** Inlines references, and drops the OpenAPI keywords that JSON Schema lacks. */
function resolve(node) {
  if (Array.isArray(node)) return node.map(resolve);
  if (typeof node !== 'object' || node === null) return node;
  if (node.$ref) {
    const keys = node.$ref.split('/').slice(1);
    return resolve(keys.reduce((at, key) => at[key], spec));
  }
  const kept = ([key]) => !['discriminator', 'examples'].includes(key) && (key !== 'nullable' || node.type);
  const entries = Object.entries(node).filter(kept);
  return Object.fromEntries(entries.map(([key, value]) => [key, resolve(value)]));
}

// Literal paths first, so that /issues/comments is not taken for an issue's number.
const routes = Object.entries(spec.paths)
  .filter(([path]) => path === '/user' || /^\/repos\/\{owner\}\/\{repo\}/.test(path))
  .sort(([a], [b]) => a.split('{').length - b.split('{').length)
  .map(([path, methods]) => ({ methods, pattern: new RegExp(`^${path.replace(/\{(\w+)\}/g, '(?<$1>[^/]+)')}$`) }));

const validators = new Map();

function validatorsOf(operation) {
  if (!validators.has(operation)) {
    const parameters = resolve(operation.parameters ?? []);
    const body = resolve(operation.requestBody?.content['application/json']?.schema ?? {});
    validators.set(operation, {
      parameters: forParameters.compile({
        type: 'object',
        additionalProperties: false,
        properties: Object.fromEntries(parameters.map(({ name, schema }) => [name, schema])),
        required: parameters.filter((parameter) => parameter.required).map(({ name }) => name),
      }),
      body: forBodies.compile({ ...body, additionalProperties: false }),
    });
  }
  return validators.get(operation);
}

/** The documented operation that a request is, its parameters, and how it departs from GitHub's description. */
export function identify(method, url, body) {
  const route = routes.find(({ methods, pattern }) => methods[method.toLowerCase()] && pattern.test(url.pathname));
  if (!route) return null;
  const operation = route.methods[method.toLowerCase()];
  const inPath = Object.entries(route.pattern.exec(url.pathname).groups ?? {});
  const params = Object.fromEntries([...inPath.map(([k, v]) => [k, decodeURIComponent(v)]), ...url.searchParams]);
  const check = validatorsOf(operation);
  const errors = [];
  if (!check.parameters(params)) errors.push(...check.parameters.errors);
  if (operation.requestBody?.required || body !== undefined) {
    if (!check.body(body)) errors.push(...check.body.errors);
  }
  const problems = errors.map((error) => `${error.instancePath} ${error.message} ${JSON.stringify(error.params)}`);
  return { operation: operation.operationId, params, problems };
}
