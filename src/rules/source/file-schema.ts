import { z } from 'zod';
import { VERDICTS } from '../../model/verdict.js';
import { conditionSchema } from './condition-schema.js';
import { mapping, oneOrMore, text } from './schema-parts.js';

export const RULE_FORMAT = '1';

const frames = z.array(text).describe('Innermost first, each as `function` or `function at file`.');

const example = mapping({
  name: text.optional().describe('What it shows.'),
  test: text.optional(),
  type: text.optional(),
  message: text.optional().describe('Makes it a failed test. Without a message or trace, it is the crash itself.'),
  trace: text.optional(),
  output: text.optional(),
  fingerprint: text.optional(),
  crash: mapping({
    binary: text.optional(),
    signal: text.optional().describe('Leave it out for a hang.'),
    title: text.optional(),
    frames: frames.optional(),
    threads: z.array(frames).optional().describe('The other threads.'),
    libraries: z.array(text).optional(),
    text: text.optional().describe('Values and source lines in the backtrace.'),
  }).optional(),
  backtrace: text.optional().describe("gdb's output, instead of `crash`."),
  logs: z.record(z.string(), z.string()).optional().describe("Each log's text by its file name."),
  facts: z.record(z.string(), z.string()).optional(),
  started: text.optional().describe('When the test began, in ISO 8601.'),
  ended: text.optional().describe('When the test ended, in ISO 8601.'),
  version: z
    .union([text, z.record(z.string(), text)])
    .optional()
    .describe('The tested version, or one by component.'),
  verdict: z.enum(VERDICTS).optional().describe('The verdict that a hit must get.'),
}).meta({ id: 'example' });

const rule = mapping({
  id: z.string().regex(/^[\w][\w.-]{0,99}$/, 'an id has only letters, digits, ".", "_" and "-", at most 100'),
  title: text.optional(),
  issue: text.optional().describe("'#12', owner/repo#12, AB#12 or an address."),
  note: text.optional().describe('Advice shown with each match.'),
  match: conditionSchema,
  flaky: z.boolean().optional().describe('The cause comes and goes, and does not block.'),
  infra: z.boolean().optional().describe('A resource gave out. It blocks, and is worth a re-run.'),
  ignore: z.boolean().optional().describe('A passing test causes this crash on purpose.'),
  blocking: z.boolean().optional().describe('Overrides whether the verdict blocks. A regression always does.'),
  'fixed-in': oneOrMore(text).optional().describe('Versions or commits: the fix and its backports.'),
  affected: text.optional().describe("A range of versions, such as '>=2.1 <2.4'."),
  'version-of': text.optional().describe("The component whose version counts. Default: the crashed binary's."),
  expires: text.optional().describe('The last day on which it waives, as YYYY-MM-DD.'),
  explains: z
    .enum(['nothing', 'fallout', 'any'])
    .optional()
    .describe('Which other failures its crash or log lines explain. Default: fallout.'),
  window: z.enum(['job', 'test']).optional().describe('`test`: only log lines and crashes from while the test ran.'),
  'accept-incomplete': z.boolean().optional().describe('The job may pass although this cause stopped the test run.'),
  pin: z
    .union([z.literal(true), text])
    .optional()
    .describe('Gives all that it matches one fingerprint.'),
  examples: mapping({ hits: z.array(example).optional(), misses: z.array(example).optional() }).optional(),
}).meta({ id: 'rule' });

export const ruleFileSchema = mapping({
  $schema: text.optional(),
  version: z.string().optional().describe('The format of this file. Default: 1.'),
  daemons: z.array(text).optional().describe('Binaries that outlive a test, besides those in an sbin folder.'),
  scopes: z
    .array(mapping({ evidence: text, tests: text }))
    .optional()
    .describe('Cores and logs that match the glob `evidence` belong to the test files that match `tests`.'),
  masks: z.array(text).optional().describe('Regular expressions for text that fingerprints ignore.'),
  'skip-frames': z
    .array(text)
    .optional()
    .describe('Regular expressions for functions or files that fingerprints skip.'),
  redact: z.array(text).optional().describe('Regular expressions for secrets.'),
  disable: z.array(text).optional().describe('The ids of built-in rules to leave out.'),
  rules: z.array(rule).nullable().optional(),
});

export type Example = z.infer<typeof example>;
export type WrittenRule = z.infer<typeof rule>;
export type WrittenFile = z.infer<typeof ruleFileSchema>;
