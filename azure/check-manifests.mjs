// tfx only warns of a bad task, and the Marketplace or an agent would be the first to refuse it.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';

const text = z.string().min(1);
const alphanumeric = z.string().regex(/^[A-Za-z][A-Za-z0-9]*$/);
const part = z.int().nonnegative();
const distinct = (items) => new Set(items.map(({ name }) => name.toLowerCase())).size === items.length;

function taskSchema(folder) {
  const handler = z.strictObject({ target: text.refine((file) => existsSync(join(folder, file)), 'no such file') });
  const handlers = z.strictObject({ Node24: handler, Node20_1: handler });
  const input = z
    .strictObject({
      name: alphanumeric,
      type: z.string().regex(/^(?:string|multiLine|boolean|pickList|connectedService:.+)$/),
      label: text,
      required: z.boolean(),
      defaultValue: z.string(),
      groupName: text.optional(),
      options: z.record(text, text).optional(),
      helpMarkDown: text,
    })
    .refine(
      ({ type, options = {}, defaultValue }) => type !== 'pickList' || defaultValue in options,
      'default is no option',
    );
  return z
    .looseObject({
      id: z.uuid(),
      name: z.string().regex(/^[A-Za-z0-9-]+$/),
      friendlyName: text.max(40),
      instanceNameFormat: text,
      version: z.strictObject({ Major: part, Minor: part, Patch: part }),
      groups: z.array(z.looseObject({ name: text, displayName: text })),
      inputs: z.array(input).refine(distinct, 'two inputs have one name'),
      outputVariables: z.array(z.strictObject({ name: alphanumeric, description: text })),
      execution: handlers,
      postjobexecution: handlers,
    })
    .refine(
      ({ inputs, groups }) =>
        inputs.every(({ groupName }) => !groupName || groups.some(({ name }) => name === groupName)),
      'an input is in a group that is not declared',
    );
}

function extensionSchema(folder) {
  const present = text.refine((path) => existsSync(join(folder, path)), 'no such file');
  const identifier = z.string().regex(/^[A-Za-z0-9][A-Za-z0-9-]*$/);
  const task = z.strictObject({
    id: identifier,
    type: z.literal('ms.vss-distributed-task.task'),
    targets: z.tuple([z.literal('ms.vss-distributed-task.tasks')]),
    properties: z.strictObject({ name: z.literal('task') }),
  });
  return z.looseObject({
    manifestVersion: z.literal(1),
    id: identifier,
    publisher: identifier,
    name: text.max(200),
    description: text.max(200),
    version: z.string().regex(/^\d+\.\d+\.\d+$/),
    categories: z.array(text).min(1),
    targets: z.tuple([z.strictObject({ id: z.literal('Microsoft.VisualStudio.Services') })]),
    icons: z.strictObject({ default: present }),
    content: z.record(text, z.strictObject({ path: present })),
    files: z.tuple([z.strictObject({ path: z.literal('task') })]),
    contributions: z.tuple([task]),
  });
}

/** What is wrong with the extension that is laid out in `folder`, a line each. */
export function checkManifests(folder) {
  const read = (file) => JSON.parse(readFileSync(join(folder, file), 'utf8'));
  const against = (schema, file) =>
    schema.safeParse(read(file)).error?.issues.map(({ path, message }) => `${file}: ${path.join('.')}: ${message}`) ??
    [];
  const { version } = read('vss-extension.json');
  const taskVersion = Object.values(read('task/task.json').version ?? {}).join('.');
  const badNames = readdirSync(folder, { recursive: true }).filter((name) => /[ #^[\]<>?]/.test(name));
  return [
    ...against(extensionSchema(folder), 'vss-extension.json'),
    ...against(taskSchema(join(folder, 'task')), 'task/task.json'),
    ...(version === taskVersion
      ? []
      : [`task/task.json: version ${taskVersion} is not ${version}. Run npm run generate.`]),
    ...badNames.map((name) => `${name}: a package cannot hold a file of this name`),
  ];
}
