import { readdirSync, readFileSync } from 'node:fs';
import { z } from 'zod';
import { compileFile, type RuleExample } from '../../src/rules/source/compile-file.js';
import { ruleFileSchema } from '../../src/rules/source/file-schema.js';
import { showProblem } from '../../src/rules/source/problems.js';

type Output = { path: string; content: string };

function jsonSchema(): Output {
  const schema = z.toJSONSchema(ruleFileSchema, {
    io: 'input',
    target: 'draft-7',
    // The reader takes a number for the text that it was written as; an editor sees the number.
    override({ jsonSchema: part }) {
      if (part.type === 'string' && !part.enum) Object.assign(part, { type: ['string', 'number'] });
    },
  });
  return {
    path: 'schemas/rules.schema.json',
    content: `${JSON.stringify({ title: 'Dejafail rules', ...schema }, null, 2)}\n`,
  };
}

/** Compiles the packs, so that a run with no rules of its own loads no YAML or schema library. */
export default async function generate(): Promise<Output[]> {
  const outputs = [jsonSchema()];
  const examplesByPack: Record<string, RuleExample[]> = {};
  const add = (name: string, data: unknown): void => {
    outputs.push({ path: `src/rules/packs/${name}.generated.json`, content: `${JSON.stringify(data)}\n` });
  };
  for (const name of readdirSync('rules')
    .sort()
    .flatMap((file) => /^(.+)\.yml$/.exec(file)?.[1] ?? [])) {
    const path = `rules/${name}.yml`;
    const { examples, problems, ...pack } = await compileFile(readFileSync(path, 'utf8'), path, { now: 0 });
    if (problems.length > 0) throw new Error(problems.map(showProblem).join('\n'));
    add(name, pack);
    examplesByPack[name] = examples;
  }
  add('examples', examplesByPack);
  return outputs;
}
