import { Command } from 'commander';
import { addTriageFlags } from '../../src/entry/cli/triage-flags.js';

export default function generate() {
  const rows = addTriageFlags(new Command()).options.map(
    ({ flags, description }) =>
      `| ${[`\`${flags}\``, description].map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`,
  );
  return [{ path: 'docs/cli.md', section: 'flags', content: ['| Flag | Meaning |', '|---|---|', ...rows].join('\n') }];
}
