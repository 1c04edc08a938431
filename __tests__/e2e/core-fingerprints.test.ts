import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { triage } from '../../src/triage/triage.js';
import { compile, crash, dumpCore } from '../support/cores.js';
import { workspace } from '../support/workspace.js';

/** Crashes one program once for each list of arguments, and gives the failures in that order. */
async function crashes(source, runs, { flags, prepare } = {}) {
  const dir = workspace();
  const binary = compile({ dir, name: 'app', source, flags });
  prepare?.(binary);
  for (const [at, args] of runs.entries()) crash({ binary, args, core: join(dir, `core.${at}`) });
  const { failures } = await triage({ dir });
  expect(failures).toHaveLength(runs.length);
  return failures.sort((a, b) => a.evidence.path.localeCompare(b.evidence.path));
}
const distinct = (failures) => new Set(failures.map(({ fingerprint }) => fingerprint)).size;

const FOUR_FAULTS = `#include <assert.h>
int *head, *tail;
int check(char which) {
  assert(which != 'a');
  assert(which != 'b' || tail);
  if (which == 'c')
    return *head;
  return *tail;
}
int main(int argc, char **argv) { return check(argv[1][0]); }`;

it('tells two assertions and two statements of one function apart', async () => {
  const failures = await crashes(FOUR_FAULTS, [['a'], ['b'], ['c'], ['d']]);
  expect(failures.map(({ message }) => message)).toEqual([
    "Assertion `which != 'a'' failed.",
    "Assertion `which != 'b' || tail' failed.",
    'Segmentation fault at: return *head;',
    'Segmentation fault at: return *tail;',
  ]);
  expect(distinct(failures)).toBe(4);
});

it('tells two crashes of a stripped binary apart', async () => {
  const failures = await crashes(FOUR_FAULTS, [['c'], ['d'], ['c']], {
    prepare: (binary) => execFileSync('strip', [binary]),
  });
  expect(failures[0].fingerprint).toBe(failures[2].fingerprint);
  expect(distinct(failures)).toBe(2);
});

it("looks past a crash handler and a project's own fatal()", async () => {
  const source = `#include <signal.h>
#include <stdlib.h>
void report_crash(int number) { signal(number, SIG_DFL); raise(number); }
void fatal(const char *why) { abort(); }
int main(int argc, char **argv) {
  struct sigaction action = { .sa_handler = report_crash, .sa_flags = SA_NODEFER };
  sigaction(SIGSEGV, &action, 0);
  if (*argv[1] == 'a') fatal("no ring");
  if (*argv[1] == 'b')
    abort();
  return *(int *)0;
}`;
  expect((await crashes(source, [['a'], ['b'], ['c']])).map(({ message }) => message)).toEqual([
    `Aborted at: if (*argv[1] == 'a') fatal("no ring");`,
    "Aborted at: if (*argv[1] == 'b') abort();",
    'Segmentation fault at: return *(int *)0;',
  ]);
});

it("quotes the allocator's complaint", async () => {
  const [failure] = await crashes('#include <stdlib.h>\nint main(void) { char *p = malloc(8); free(p); free(p); }', [
    [],
  ]);
  expect(failure.message).toMatch(/^free\(\): double free/);
});

it('is the same for a stack overflow wherever the stack runs out', async () => {
  const source = `#include <stdio.h>
#include <stdlib.h>
int item(int n);
int list(int n) { char text[40]; snprintf(text, sizeof text, "%d", n); return item(n + 1) + 1; }
int item(int n) { char room[3000]; return list(n + 1) + 1; }
int main(int argc, char **argv) { char shift[atoi(argv[1])]; return list(0); }`;
  const failures = await crashes(source, [['1'], ['1100'], ['2200']]);
  expect(failures[0].message).toBe('Stack overflow');
  expect(distinct(failures)).toBe(1);
});

it('knows a stack overflow that Rust turned into an abort', async () => {
  const dir = workspace({ 'app.rs': 'fn deep(n: u64) -> u64 { deep(n + 1) + 1 }\nfn main() { deep(0); }' });
  execFileSync('rustc', ['-g', '-Awarnings', 'app.rs'], { cwd: dir });
  crash({ binary: join(dir, 'app'), core: join(dir, 'core') });
  expect((await triage({ dir })).failures).toMatchObject([{ message: 'Stack overflow', location: { path: 'app.rs' } }]);
});

it('is the same at any depth of recursion, which is not called an overflow', async () => {
  const source = `#include <stdlib.h>
int leaf(void) { return *(int *)0; }
int walk(int depth) { return depth ? walk(depth - 1) + 1 : leaf(); }
int main(int argc, char **argv) { return walk(atoi(argv[1])); }`;
  const failures = await crashes(source, [['3'], ['40'], ['5000']]);
  expect(failures[2].message).toMatch(/^Segmentation fault/);
  expect(distinct(failures)).toBe(1);
});

it('is the same with 1,000 threads and a rewritten title', async () => {
  const source = `#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>
pthread_barrier_t ready;
void *idle(void *_) { pthread_barrier_wait(&ready); pause(); }
void *serve(void *_) { usleep(50000); return *(void **)0; }
int main(int argc, char **argv) {
  int threads = atoi(argv[1]);
  pthread_t thread;
  pthread_attr_t small;
  pthread_attr_init(&small);
  pthread_attr_setstacksize(&small, 32768);
  pthread_barrier_init(&ready, 0, threads + 1);
  for (int i = 0; i < threads; i++) pthread_create(&thread, &small, idle, 0);
  pthread_barrier_wait(&ready);
  if (threads > 1) { strcpy(argv[0], "worker: 7"); prctl(PR_SET_NAME, "worker"); }
  pthread_create(&thread, 0, serve, 0);
  pause();
}`;
  const failures = await crashes(source, [['1'], ['1000']]);
  expect(distinct(failures)).toBe(1);
  expect(failures[1].crash.binary).toMatch(/\/app$/);
  expect(failures[1].trace).toContain('and 999 others like it');
});

it('is the same in an optimised build in another folder', async () => {
  const source = `#include <stdio.h>
struct node { struct node *next; int size; } last, *volatile first = &last;
static int total(struct node *node, int length) {
  int sum = 0;
  for (; length > 0; length--, node = node->next)
    sum += node->size;
  return sum;
}
static void report(int length) { printf("%d", total(first, length)); }
int main(int argc, char **argv) { report(argc + 1); return 0; }`;
  const failures = [];
  for (const flags of [['-O0'], ['-O2']]) {
    const dir = workspace();
    dumpCore({ dir, name: 'app', source, flags });
    failures.push(...(await triage({ dir })).failures);
  }
  expect(failures).toHaveLength(2);
  expect(distinct(failures)).toBe(1);
});

it("takes a watchdog's signal for a hang", async () => {
  const source = `#include <signal.h>
#include <unistd.h>
void await_reply(void) { pause(); }
int main(void) { if (fork() == 0) { usleep(300000); kill(getppid(), SIGABRT); } else await_reply(); }`;
  expect(await crashes(source, [[]])).toMatchObject([{ message: 'Hung in await_reply', crash: { hang: true } }]);
});
