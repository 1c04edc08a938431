import { readdirSync, readFileSync, statSync } from 'node:fs';
import { isAbsolute, join, relative } from 'node:path';
import { decodeText } from '../../model/decode.js';
import { codeOf, messageOf, UsageError } from '../../model/errors.js';
import { type CompiledFile, compileFile } from './compile-file.js';

const RULE_FILE_BYTES = 4 * 1024 * 1024;

function shownPath(path: string): string {
  const inside = relative('.', path);
  return (inside.startsWith('..') || isAbsolute(inside) ? path : inside || '.').replaceAll('\\', '/');
}

function filesAt(path: string): string[] {
  if (!statSync(path).isDirectory()) return [path];
  const names = readdirSync(path, { recursive: true, encoding: 'utf8' }).filter(
    (name) => /\.ya?ml$/i.test(name) && !/(?:^|[/\\])\./.test(name),
  );
  if (names.length === 0) throw new UsageError(`${shownPath(path)}: no .yml or .yaml file is in this folder`);
  return names.sort().map((name) => join(path, name));
}

function readRuleFile(path: string): string {
  const stats = statSync(path);
  if (!stats.isFile()) throw new UsageError(`${shownPath(path)}: not a regular file. Save the rules in one.`);
  if (stats.size > RULE_FILE_BYTES) {
    throw new UsageError(`${shownPath(path)}: a rule file may be ${RULE_FILE_BYTES >> 20} MiB at most. Split it.`);
  }
  return decodeText(readFileSync(path));
}

/** Compiles rule files, and those in folders in the order of their names. */
export async function compileFiles(paths: readonly string[], now: number): Promise<CompiledFile[]> {
  const texts = new Map<string, string>();
  for (const path of paths) {
    try {
      for (const file of filesAt(path)) texts.set(file, readRuleFile(file));
    } catch (error) {
      if (!codeOf(error)) throw error;
      throw new UsageError(`${shownPath(path)}: cannot be read (${messageOf(error)}). Check its permissions.`);
    }
  }
  const ids = new Map<string, string>();
  const files: CompiledFile[] = [];
  for (const [path, text] of texts) files.push(await compileFile(text, shownPath(path), { now, ids }));
  return files;
}
