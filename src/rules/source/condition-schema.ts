import { z } from 'zod';
import { mapping, numeric, oneOrMore, text } from './schema-parts.js';

const pattern = z
  .union([
    text,
    mapping({
      regex: text.optional().describe('A JavaScript regular expression. ^ and $ match at each line.'),
      text: text.optional().describe('A substring, for use with ignore-case.'),
      'ignore-case': z.boolean().optional(),
    }),
  ])
  .meta({ id: 'pattern' });

const patterns = oneOrMore(pattern);
const inOrder = z.array(pattern).min(1);

const logChoice = {
  optional: z.boolean().optional().describe('Without such a log, read an empty one instead of being unknown.'),
};

const log = mapping({
  name: patterns.optional().describe("The log's file name up to its first dot. Default: every log."),
  ...logChoice,
  has: patterns.optional().describe('Each is on some line.'),
  lacks: patterns.optional().describe('Each is on no line.'),
  'in-order': inOrder.optional().describe('Lines that follow each other in one file, with any others between.'),
  delay: mapping({
    from: pattern,
    to: pattern,
    'at-least': numeric(/^\d+(?:\.\d+)?(?:ms|s|m|h)?$/, 'a time such as 30, 30s or 5m'),
  })
    .optional()
    .describe('A `to` line comes this long after the last `from` line before it.'),
  repeats: mapping({
    regex: text.describe('Its groups make the key.'),
    'ignore-case': z.boolean().optional(),
    times: numeric(/^(?:[2-9]|[1-9]\d+)$/, 'a whole number of at least 2').optional(),
  })
    .optional()
    .describe('One key occurs twice, or `times` times.'),
}).meta({ id: 'log' });

const crash = mapping({
  binary: patterns.optional().describe("The end of the executable's path, in whole components. A list means any."),
  signal: patterns.optional().describe('Such as SIGSEGV. A list means any.'),
  hang: z.boolean().optional().describe('The process was dumped while alive.'),
  title: patterns.optional().describe('In the command line or process title. A list means all.'),
  frames: patterns.optional().describe('Functions of one thread, inner to outer, gaps allowed.'),
  functions: patterns.optional().describe('Functions that are each in some thread.'),
  files: patterns.optional().describe('Source files that each have a frame in some thread.'),
  libraries: patterns.optional().describe('Libraries that are each loaded.'),
  text: patterns.optional().describe('In the full backtrace, values included. A list means all.'),
  get all() {
    return z.array(crash).min(1).optional();
  },
  get any() {
    return z.array(crash).min(1).optional();
  },
  get not() {
    return crash.optional();
  },
});
z.globalRegistry.add(crash, { id: 'crash' });

const captures = mapping({
  capture: pattern.describe('A regular expression with named groups, such as job (?<job>\\d+).'),
  from: z.union([z.enum(['message', 'trace', 'output', 'error']), mapping({ log: patterns, ...logChoice })]),
  get where() {
    // biome-ignore lint/suspicious/noTemplateCurlyInString: this is how a rule file writes it
    return conditionSchema.describe('Must hold with ${job} standing for the captured value.');
  },
});
z.globalRegistry.add(captures, { id: 'captures' });

export const conditionSchema = mapping({
  test: patterns.optional().describe("The test's name, with * for anything. A list means any."),
  type: patterns.optional().describe("The exception's class. A list means any."),
  message: patterns.optional().describe("In the failure's message. A list means all."),
  trace: patterns.optional().describe("In the failure's full text. A list means all."),
  output: patterns.optional().describe('In what the test printed. A list means all.'),
  error: patterns.optional().describe('In the lines that state the error, not in quoted source or warnings.'),
  frames: patterns.optional().describe("Functions of the failure's stack, inner to outer, gaps allowed."),
  fingerprint: oneOrMore(text).optional().describe('As a report shows it. A list means any.'),
  source: oneOrMore(z.enum(['junit', 'log', 'core', 'job']))
    .optional()
    .describe('Where the failure was read.'),
  fact: z.record(z.string(), patterns).optional().describe('os, arch, branch, job, or a fact given with --fact.'),
  crash: crash.optional().describe('Conditions that all hold within one crash.'),
  log: oneOrMore(z.union([text, log]))
    .optional()
    .describe('Conditions on log lines. A list means all.'),
  get 'for-some'() {
    return captures.optional();
  },
  get 'for-all'() {
    return captures.optional();
  },
  get all() {
    return z.array(conditionSchema).min(1).optional();
  },
  get any() {
    return z.array(conditionSchema).min(1).optional();
  },
  get not() {
    return conditionSchema.optional();
  },
});
z.globalRegistry.add(conditionSchema, { id: 'condition' });

export type WrittenPattern = z.infer<typeof pattern>;
export type WrittenLog = z.infer<typeof log>;
export type WrittenCrash = z.infer<typeof crash>;
export type WrittenCaptures = z.infer<typeof captures>;
export type WrittenCondition = z.infer<typeof conditionSchema>;
