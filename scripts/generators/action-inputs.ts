import { stringify } from 'yaml';
import { INPUTS, OUTPUTS } from '../../src/commands/ci/definitions.js';
import { CONTEXT_INPUTS } from '../../src/entry/action/context-inputs.js';

const expression = (text) => `\${{ ${text} }}`;

// Plain defaults are only described: the Action must be able to tell them from what a workflow sets.
function actionMetadata() {
  const inputs = Object.entries(INPUTS).map(([name, { description, default: fallback }]) => [
    name,
    name === 'token'
      ? { description, default: expression('github.token') }
      : { description: fallback ? `${description} Default: \`${fallback}\`.` : description },
  ]);
  const context = Object.entries(CONTEXT_INPUTS).map(([name, input]) => [
    name,
    { description: `Leave this to its default. ${input.description}`, default: expression(input.expression) },
  ]);
  const metadata = {
    name: 'Dejafail',
    description: 'Tells a red CI job whether its failure is new, from JUnit reports, logs and core dumps.',
    branding: { icon: 'repeat', color: 'red' },
    inputs: Object.fromEntries([...inputs, ...context]),
    outputs: OUTPUTS,
    runs: { using: 'node24', main: 'dist/action.js', post: 'dist/action-post.js' },
  };
  return `# Generated from src/commands/ci/definitions.ts by \`npm run generate\`.\n${stringify(metadata, { lineWidth: 120 })}`;
}

const table = (heads, rows) =>
  [heads, heads.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');

function inputTables() {
  const groups = new Set(Object.values(INPUTS).map(({ group }) => group));
  const sections = [...groups].map((group) => {
    const rows = Object.entries(INPUTS)
      .filter(([, input]) => input.group === group)
      .map(([name, input]) => [
        `\`${name}\`${input.kind === 'list' ? ' (list)' : ''}`,
        input.default ? `\`${input.default}\`` : '',
        input.description,
      ]);
    return `## ${group}\n\n${table(['Input', 'Default', 'Meaning'], rows)}`;
  });
  return sections.join('\n\n');
}

export default function generate() {
  const outputs = Object.entries(OUTPUTS).map(([name, { description }]) => [`\`${name}\``, description]);
  return [
    { path: 'action.yml', content: actionMetadata() },
    { path: 'docs/inputs.md', section: 'inputs', content: inputTables() },
    { path: 'docs/inputs.md', section: 'outputs', content: table(['Output', 'Value'], outputs) },
  ];
}
