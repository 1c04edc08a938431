version: 1
rules:
  - id: drain-after-free
    title: queued drains its queue after freeing it
    issue: https://github.com/example/queued/issues/41
    match:
      crash: { binary: sbin/queued, signal: SIGSEGV, frames: [queue_pop, shut_down] }
    fixed-in: 1.5.0

  - id: stale-status
    title: a status is read before the replica has it
    issue: https://github.com/example/queued/issues/57
    flaky: true
    match:
      message: KeyError
      log: { name: replica, has: lagging behind the leader }
