import { execFile } from 'node:child_process';
import { basename, dirname } from 'node:path';
import { firstLine } from '../../model/text.js';
import { findVersion } from '../../rules/versions.js';

const VERSION_COMMAND_LIMIT_MS = 10_000;

/** No shell reads the command, so that a binary's path stays one argument whatever is in it. */
function argumentsOf(command: string, binary: string, component: string): string[] {
  const dir = dirname(binary);
  const values: Record<string, string> = { binary, dir, prefix: dirname(dir), component };
  return (command.match(/(?:[^\s"']|"[^"]*"|'[^']*')+/g) ?? []).map((word) =>
    word
      .replace(/"([^"]*)"|'([^']*)'/g, '$1$2')
      .replace(/\{(binary|dir|prefix|component)\}/g, (_, name: string) => values[name] ?? ''),
  );
}

/** Asks the installation of a crashed binary for the version of `component`. */
export function runVersionCommand(
  command: string,
  { binary, component, cwd }: { binary: string; component: string; cwd: string },
): Promise<{ version: string } | { warning: string }> {
  const [program = command, ...args] = argumentsOf(command, binary, component);
  const options = { cwd, timeout: VERSION_COMMAND_LIMIT_MS, killSignal: 'SIGKILL' } as const;
  return new Promise((resolve) => {
    const child = execFile(program, args, options, (error, stdout, stderr) => {
      const version = error ? null : findVersion(`${stdout}\n${stderr}`);
      if (version) return resolve({ version });
      const ended =
        typeof error?.code === 'number' ? `exited with ${error.code}` : `failed (${error?.code ?? error?.signal})`;
      const cause = !error ? 'printed no version' : error.killed ? `ran past ${options.timeout / 1000} s` : ended;
      const said = firstLine(stderr).slice(0, 200);
      resolve({
        warning:
          `${basename(binary)}: the version command \`${[program, ...args].join(' ')}\` ${cause}${said && `: ${said}`}. ` +
          `Mend it, or give the tested version as ${component}=VERSION.`,
      });
    });
    child.stdin?.end();
  });
}
