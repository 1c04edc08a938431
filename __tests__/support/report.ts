import { conclude } from '../../src/model/causes.js';

export function aRun(fields = {}) {
  return {
    id: '9001',
    attempt: 1,
    job: 'test',
    commit: 'a'.repeat(40),
    branch: 'main',
    host: 'agent-04',
    time: '2026-03-01T10:00:00.000Z',
    url: 'https://github.com/o/r/actions/runs/9001',
    event: 'push',
    defaultBranch: 'main',
    ...fields,
  };
}

export function aReportedFailure(fields = {}) {
  const fingerprint = fields.fingerprint ?? 'v1:3f9c0a17d2b4e6f8';
  return {
    source: 'junit',
    test: 'store.StoreTest.test_load',
    type: 'KeyError',
    message: 'KeyError: job 7',
    signature: 'KeyError in load',
    fingerprint,
    cause: fields.rule ? `rule:${fields.rule}` : fingerprint,
    fallout: false,
    frames: [{ function: 'load', file: 'src/store.py', line: 88 }],
    location: { path: 'src/store.py', line: 88 },
    evidence: { path: 'junit.xml', line: null },
    trace: '',
    crash: null,
    verdict: 'new',
    blocking: true,
    basis: null,
    rule: null,
    issue: null,
    reason: 'no rule or issue explains it',
    proof: [],
    fixInCode: false,
    related: [],
    notes: [],
    ...fields,
  };
}

export function aReport({ failures = [], incomplete = [], ...fields } = {}) {
  return {
    schemaVersion: 1,
    ...conclude(failures, incomplete),
    run: aRun(),
    versions: {},
    facts: {},
    tests: { total: 10, failed: failures.length, skipped: 0, flaky: 0 },
    failures,
    incomplete,
    rulesDigest: null,
    issuesRead: null,
    warnings: [],
    ...fields,
  };
}
