import { junit } from '../../support/junit.js';

const traceback = (error, inner) => `Traceback (most recent call last):
  File "/agent/_work/1/s/tests/test_store.py", line 12, in test_it
    store.resume(7)
  File "/agent/_work/1/s/src/store.py", line 40, in resume
    return self.${inner}(job)
  File "/agent/_work/1/s/src/store.py", line 88, in ${inner}
    raise error
${error}`;

export const STALE = traceback('store.NoSuchJobError: job 7 is not in the store', 'load_job');
export const BROKEN = traceback('ZeroDivisionError: division by zero', 'share_quota');

/** A checkout in which a test failed with each of `traces`. */
export function failing(...traces) {
  const cases = traces.map((body, n) => ({ name: `test_${n}`, message: body.split('\n').at(-1), body }));
  return { 'src/store.py': '\n'.repeat(100), 'junit.xml': junit([...cases, { name: 'test_fine' }]) };
}

export function staleRule(more) {
  const rule = `rules:\n  - id: stale-job\n    match: { message: NoSuchJobError }\n`;
  return { '.github/dejafail.yml': rule + more.map((line) => `    ${line}\n`).join('') };
}

/** As the editor of a work item stores a paste. */
export function pasted(text) {
  const escaped = text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('"', '&quot;');
  return escaped
    .split('\n')
    .map((line) => `<div>${line.replaceAll('  ', '&nbsp; ')}<br></div>`)
    .join('');
}

/** A gtest binary that aborts, prints its own backtrace, freezes and is killed. */
export function frozenGtestLog({ agent, pid, base }) {
  const source = `/scratch/${agent}/s/contrib/..`;
  const frames = [
    '__GI_raise()  :0',
    '__GI_abort()  :0',
    '__gnu_cxx::__verbose_terminate_handler()  ???:0',
    'std::terminate()  ???:0',
    '__cxa_throw()  ???:0',
    `test_wire_listener::check_greeting()  ${source}/test/gtest/wire/test_listener.cc:131`,
    `test_wire_listener::on_accept()  ${source}/test/gtest/wire/test_listener.cc:202`,
    `wire_conn_notify_accept()  ${source}/src/wire/conn.c:77`,
    `wire_tcp_conn_read()  ${source}/src/wire/tcp/tcp_conn.c:412`,
    `wire_loop_dispatch()  ${source}/src/wire/loop.c:158`,
    'start_thread()  pthread_create.c:0',
    '__clone()  ???:0',
  ].map((frame, n) => `${String(n).padStart(2)} 0x${(base + n * 0x1a7).toString(16).padStart(16, '0')} ${frame}`);
  return `[ RUN      ] tcp/test_wire_listener.reject/2 <eth0>
[     INFO ] listening on 10.0.0.${pid % 200}:${pid}
${source}/test/gtest/wire/test_listener.cc:131: Failure
greeting is cut short: got 0 bytes
terminate called after throwing an instance of 'wire::test_abort'
  what():  std::exception
[${agent}:${pid}:async:${pid + 9}] Caught signal 6 (Aborted: tkill(2) or tgkill(2))
==== backtrace (tid:  ${pid + 9}) ====
${frames.join('\n')}
=================================
[${agent}:${pid}:async:${pid + 9}] Process frozen...
make: *** [test] Terminated
##[error]Bash exited with code '124'.
`;
}
