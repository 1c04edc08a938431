import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { UsageError } from '../../src/model/errors.js';
import { loadRules } from '../../src/rules/load.js';
import { compileFile } from '../../src/rules/source/compile-file.js';
import { showProblem } from '../../src/rules/source/problems.js';
import { NOW, ruleSetOf } from '../support/rules.js';
import { workspace } from '../support/workspace.js';

const TYPICAL = `rules:
  - id: late-receive
    title: the daemon aborts when it receives after a plugin is unloaded
    issue: https://bugs.example.org/show_bug.cgi?id=24122    # a comment
    match:
      crash:
        binary: sbin/queued
        signal: SIGABRT
        frames: [conn_recv, _forward]
        text: plugin_inited == PLUGIN_INITED
    fixed-in: [25.05.8, 25.10]
  - id: stale-job-read
    issue: '#812'
    flaky: true
    match: { test: '*SortTest*', message: NoSuchJobException é }
`;
const rule = (id) => `rules: [{ id: ${id}, match: { message: ${id} broke } }]`;
const ownIds = ({ rules }) => rules.map(({ id }) => id).filter((id) => !/^(?:infra|slurm)-/.test(id));
const problemsOf = async (text) => (await compileFile(text, 'r.yml', { now: NOW })).problems.map(showProblem);
const withKeys = (...lines) => `rules:\n  - id: a\n${lines.map((line) => `    ${line}\n`).join('')}`;
const MATCH = 'match: { message: boom }';

describe('finding rules', () => {
  it('reads the default file only when nothing is named', async () => {
    const dir = workspace({ '.github/dejafail.yml': rule('usual'), 'other.yml': rule('other') });
    expect(ownIds(await loadRules([], dir))).toEqual(['usual']);
    expect(ownIds(await loadRules(['other.yml'], dir))).toEqual(['other']);
    expect(ownIds(await loadRules([], workspace()))).toEqual([]);
  });

  it("tries a folder's files by name, then the packs, then infra", async () => {
    const dir = workspace({ 'known/b.yaml': rule('b'), 'known/a/z.yml': rule('a'), 'known/notes.txt': '[' });
    const ids = (await loadRules(['infra', 'slurm', 'known'], dir)).rules.map(({ id }) => id);
    expect([...ids.slice(0, 3), ids.at(-1)]).toEqual(['a', 'b', 'slurm-con-set-polling', 'infra-runner-shutdown']);
  });

  it("lets a project replace or disable a pack's rule", async () => {
    const { rules, warnings } = await ruleSetOf(`disable: [infra-quota, infra-nothing]\n${rule('infra-dns')}`);
    expect(rules.filter(({ id }) => /dns|quota/.test(id))).toEqual([rules[0]]);
    expect(warnings).toEqual([expect.stringContaining('infra-nothing')]);
  });

  it('joins the settings of several files', async () => {
    const dir = workspace({ 'a.yml': 'daemons: [a]\nskip-frames: [^x]', 'b.yml': 'version: 1\ndaemons: [b]\nrules:' });
    expect((await loadRules(['.'], dir)).config).toMatchObject({ daemons: ['a', 'b'], skipFrames: ['^x'] });
  });

  it('refuses what is missing, empty, doubled or no file', async () => {
    const dir = workspace({ 'empty/a.txt': '', 'two/a.yml': rule('same'), 'two/b.yml': `\n${rule('same')}` });
    execFileSync('mkfifo', [join(dir, 'pipe.yml')]);
    await expect(loadRules(['slrum'], dir)).rejects.toThrow(/"slrum": no such file.*slurm and infra/);
    await expect(loadRules(['empty'], dir)).rejects.toThrow(/no \.yml/);
    await expect(loadRules(['two'], dir)).rejects.toThrow(
      /b\.yml:2:\d+: duplicate id "same", first used at .*a\.yml:1/,
    );
    await expect(loadRules(['pipe.yml'], dir)).rejects.toThrow(UsageError);
  });

  it('has a digest that follows the rules and not their layout', async () => {
    const digests = [TYPICAL, `# note\n${TYPICAL}`, TYPICAL.replace('25.10', '25.1')].map((text) => ruleSetOf(text));
    const [plain, commented, changed] = (await Promise.all(digests)).map(({ digest }) => digest);
    expect(commented).toBe(plain);
    expect(changed).not.toBe(plain);
  });
});

describe('a file as people save it', () => {
  it.each([
    ['a byte order mark and CRLF', Buffer.from(`\ufeff${TYPICAL.replaceAll('\n', '\r\n')}`)],
    ['UTF-16', Buffer.from(`\ufeff${TYPICAL}`, 'utf16le')],
    ['Latin-1', Buffer.from(TYPICAL, 'latin1')],
    ['no-break spaces', TYPICAL.replaceAll(' ', '\u00a0')],
    ['document markers', `---\n${TYPICAL}...\n`],
  ])('%s', async (_, content) => {
    const { rules } = await loadRules(['r.yml'], workspace({ 'r.yml': content }));
    expect(rules).toEqual((await ruleSetOf(TYPICAL)).rules);
  });

  it('keeps an unquoted 25.10 apart from 25.1', async () => {
    const [{ fix }] = (await ruleSetOf(TYPICAL)).rules;
    expect(fix.releases.map(({ version }) => version)).toEqual(['25.5.8', '25.10.0']);
  });
});

it.each([
  ['12', { number: 12, url: null, label: '#12' }],
  ['o/r#12', { number: 12, url: null, label: 'o/r#12' }],
  ['AB#12', { number: 12, url: null, label: 'AB#12' }],
  ['https://github.com/o/r/issues/12', { number: 12, label: 'o/r#12' }],
  ['https://bugs.example.org/show_bug.cgi?id=7', { number: 7, label: 'bugs.example.org/7' }],
  ['https://example.org/browse/CI-7', { number: null, label: 'example.org/CI-7' }],
])('reads the issue %s', async (issue, ref) => {
  expect((await ruleSetOf(withKeys(`issue: ${issue}`, MATCH))).rules[0].issue).toMatchObject(ref);
});

describe('mistakes', () => {
  it.each([
    [withKeys(MATCH, 'fixed_in: 1.2'), '4:5: unknown key "fixed_in": did you mean "fixed-in"?'],
    [withKeys('match:', '  any:', '    - crash: { frame: main }'), '5:20: unknown key "frame": did you mean "frames"?'],
    [withKeys('match:', '  message: [a1, { regexp: b }]'), '4:23: unknown key "regexp": did you mean "regex"?'],
    [withKeys('flaky: true'), '2:5: "match" is missing'],
    [withKeys(MATCH, 'issue: #12'), '4:5: "issue" has no value: give one, in quotes'],
    [withKeys(MATCH, 'issue: javascript:alert(1)'), 'names no issue'],
    [withKeys(MATCH, 'flaky: yes'), '4:5: "flaky" takes true or false, not "yes"'],
    [withKeys(MATCH, 'explains: all'), '"explains" takes nothing or fallout or any'],
    [withKeys('match:', '  test: *Sort*'), '4:13: YAML takes *Sort* for an alias'],
    [withKeys('match:', '  message: KeyError: size'), 'put text that holds ": " in quotes'],
    [withKeys('match:', '  message: !ready'), 'put text that begins with "!" in quotes'],
    [withKeys('match:', '  message: “boom”'), 'curly quotes'],
    [withKeys('match:', '  message: see bug #12 here'), 'warning: YAML takes "#12 here" for a comment'],
    [withKeys('match:', '  message: a1', '  message: b1'), '5:7: not valid YAML: Map keys must be unique'],
    [withKeys('match: { message: { regex: "\\d" } }'), 'single quotes'],
    [withKeys('match: { message: "" }'), '"message" is empty'],
    [withKeys('match: {}'), 'no condition is given'],
    [withKeys('match: &loop { not: *loop }'), 'aliases cannot be expanded'],
    [withKeys('match: { message: { regex: "a(" } }'), 'bad regular expression /a(/: Unterminated group'],
    [withKeys('match: { message: { regex: "(?i)boom" } }'), 'ignore-case: true'],
    [withKeys('match: { log: { name: app.log, has: boom } }'), 'write "app" instead of "app.log"'],
    [withKeys('match: { crash: { signal: 11, frames: [a] } }'), 'write a name such as SIGSEGV'],
    [withKeys('match: { fingerprint: 3f9c }'), 'is no fingerprint'],
    [withKeys('match: { for-some: { capture: "job (1)", from: message, where: { output: a1 } } }'), 'captures nothing'],
    [
      withKeys(`match: { for-some: { capture: "(?<a>1)", from: message, where: { output: "$\{b}" } } }`),
      'nothing captures "b"',
    ],
    [withKeys(MATCH, 'fixed-in: [1.2, next]'), '4:21: "next" is no release or commit'],
    [withKeys(MATCH, 'fixed-in: 1.2, 1.3'), 'several as [2.3.7, 2.4.1]'],
    [withKeys(MATCH, 'affected: before 2'), 'is no range'],
    [withKeys(MATCH, 'fixed-in: 1.2', 'version-of: ../rm'), 'is no component'],
    [withKeys(MATCH, 'expires: 2026-02-30'), 'is no date'],
    [withKeys(MATCH, 'expires: 2026-02-28'), 'warning: the rule expired on 2026-02-28'],
    [withKeys(MATCH, 'flaky: true', 'infra: true'), 'cannot be both'],
    [withKeys(MATCH, 'ignore: true'), 'match on "crash"'],
    ['version: 2\nnew-key: 1', '1:1: this release reads rule files of version 1, not "2": upgrade'],
    ['- id: a', 'put "rules:"'],
    ['masks: [a*]', 'matches everywhere'],
    [`rules: [{ id: a, match: ${'{ not: '.repeat(70)}{ message: a1 }${' }'.repeat(70)} }]`, 'nests over 60'],
  ])('%#: is named with its place and fix', async (text, expected) => {
    expect(await problemsOf(text)).toEqual([expect.stringContaining(expected)]);
  });

  const withRegex = (regex) => problemsOf(withKeys(`match: { message: { regex: '^x${regex}y$' } }`));

  it.each(['(a+)+', '(\\w+\\s?)*', '(a|a)*', '(.*,)*', '(?<n>\\d{1,3}){30}', '(.|\\s)*'])(
    'refuses %s',
    async (regex) => {
      expect(await withRegex(regex)).toEqual([expect.stringContaining('can backtrack without bound')]);
    },
  );

  it.each([
    ...['.*a.*', '(\\d+\\.)+', '(foo|bar)+', '([^/]+/)*', '(?:.*\\n)*', '(\\d{1,3}\\.){3}', '(?:\\s+\\w+)*'],
    '(?:(?:connecting|connected|closing|closed|draining|waiting for the leader), )+',
    '(?:\\s+at [\\w.$]+\\([^)]*\\)\\n){1,40}',
  ])('accepts %s', async (regex) => {
    expect(await withRegex(regex)).toEqual([]);
  });

  it.each([
    "{ test: '*' }",
    "{ message: { regex: '.*' } }",
    "{ message: { regex: 'boom|' } }",
    "{ message: ' ' }",
    '{ not: { message: boom } }',
    '{ fact: { os: linux } }',
    '{ log: { lacks: boom } }',
    "{ any: [{ message: boom }, { crash: { frames: ['*'] } }] }",
  ])('warns in each report that %s matches anything', async (match) => {
    const { warnings } = await ruleSetOf(withKeys(`match: ${match}`));
    expect(warnings).toEqual([expect.stringMatching(/:3:5: rule a is so broad/)]);
  });

  it.each(['{ test: test_sort }', '{ crash: { binary: queued } }', '{ test: a, type: AssertionError }'])(
    'warns that %s would waive a new cause',
    async (match) => {
      expect(await problemsOf(withKeys(`match: ${match}`, 'flaky: true'))).toEqual([
        expect.stringContaining('warning:'),
      ]);
      expect((await ruleSetOf(withKeys(`match: ${match}`, 'flaky: true'))).warnings).toEqual([]);
      expect(await problemsOf(withKeys(`match: ${match}`, 'flaky: true', 'expires: 2026-04-01'))).toEqual([]);
      expect(await problemsOf(withKeys(`match: ${match}`))).toEqual([]);
    },
  );

  it('gives problems, never a fault, for a damaged file', async () => {
    const edit = fc.tuple(
      fc.nat(TYPICAL.length),
      fc.nat(12),
      fc.constantFrom(...'{}[]:&*!#\'"\n\t-?|>%\0', '', '<<: ', '~'),
    );
    const survives = async (edits) => {
      const text = edits.reduce((so, [at, cut, put]) => so.slice(0, at) + put + so.slice(at + cut), TYPICAL);
      return (await problemsOf(text)).every((problem) => /^r\.yml:\d+:\d+: (?!.*undefined)/.test(problem));
    };
    await fc.assert(fc.asyncProperty(fc.array(edit, { maxLength: 3 }), survives), { seed: 3, numRuns: 300 });
  });
});
