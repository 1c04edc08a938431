import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Ajv from 'ajv';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { checkRules } from '../../src/commands/rules/check.js';
import { testRules } from '../../src/commands/rules/test.js';
import { ROOT } from '../support/cli.js';
import { workspace } from '../support/workspace.js';

const read = (path) => readFileSync(join(ROOT, path), 'utf8');
const pages = ['docs/rules.md', 'docs/rule-conditions.md'].map(read).join('\n');
const blocks = [...pages.matchAll(/```yaml\n(.*?)```/gs)].map(([, yaml]) => yaml);
const schema = JSON.parse(read('schemas/rules.schema.json'));
const isValid = new Ajv({ strict: false }).compile(schema);

describe('the rules in the docs', () => {
  it.each(blocks.map((yaml) => [/id: (.*)/.exec(yaml)?.[1] ?? 'settings', yaml]))('%s works', async (_, yaml) => {
    const file = join(workspace({ 'rules.yml': yaml }), 'rules.yml');
    expect((await checkRules([file])).lines).toEqual([expect.stringMatching(/no problems/)]);
    expect((await testRules([file])).lines).toEqual([expect.stringMatching(/ 0 failed/)]);
  });

  it('show every key of the language', () => {
    const { example, ...parts } = schema.definitions;
    const keys = [schema, ...Object.values(parts)].flatMap((part) => Object.keys(part.properties ?? {}));
    expect(keys).toContain('in-order');
    expect(keys.filter((key) => key !== '$schema' && !blocks.some((yaml) => yaml.includes(`${key}:`)))).toEqual([]);
    expect(Object.keys(example.properties).filter((key) => !pages.includes(`\`${key}\``))).toEqual([]);
  });
});

describe('the published JSON Schema', () => {
  it('accepts the docs and the packs, as an editor reads them', () => {
    for (const yaml of [...blocks, read('rules/slurm.yml'), read('rules/infra.yml')]) {
      expect(isValid(parse(yaml, { merge: true })) || isValid.errors).toBe(true);
    }
  });

  it('refuses unknown keys, however deep', () => {
    expect(isValid({ rules: [{ id: 'a', match: { any: [{ crash: { not: { frame: 'main' } } }] } }] })).toBe(false);
  });
});
