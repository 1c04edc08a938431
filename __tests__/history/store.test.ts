import { readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { packStore } from '../../src/history/carry-forward.js';
import { decodeSegment, encodeSegment } from '../../src/history/segment.js';
import { HistoryStore } from '../../src/history/store.js';
import { SILENT } from '../../src/model/logger.js';
import { FAILURE, mainline, recordsIn, recordsOf, reportOf, storeOf } from '../support/history.js';
import { workspace } from '../support/workspace.js';

const runIds = (records) => records.map(({ run }) => Number(run.id)).sort((a, b) => a - b);
const contentsOf = (dir) => readdirSync(dir).map((name) => [name, readFileSync(join(dir, name), 'utf8')]);

test('adding twice changes no byte', () => {
  const dir = storeOf(mainline('.x.'));
  const before = contentsOf(dir);
  expect(HistoryStore.open(dir, SILENT).add({ records: recordsOf(mainline('.x.')) })).toEqual([]);
  expect(contentsOf(dir)).toEqual(before);
});

test('two writers that merge files at the same time lose nothing', () => {
  const dir = workspace();
  const records = recordsOf(mainline('.x'.repeat(50)));
  for (let at = 0; at < records.length; at += 2) {
    const writers = [HistoryStore.open(dir, SILENT), HistoryStore.open(dir, SILENT)];
    for (const [index, writer] of writers.entries()) {
      writer.add({ records: [records[at + index]], artifacts: [`${at + index}/1`] });
    }
  }
  expect(runIds(recordsIn(dir))).toEqual(runIds(records));
  expect(HistoryStore.open(dir, SILENT).contents.artifacts).toHaveLength(100);
  expect(readdirSync(dir).length).toBeLessThan(36);
});

test('a write that was cut short is ignored, and cleared away later', () => {
  const dir = storeOf(mainline('x'));
  const part = join(dir, 'history-abc-0123abcd.jsonl.part');
  writeFileSync(part, '{"format":"dejafail-hist');
  writeFileSync(join(dir, 'notes.jsonl'), 'not ours');
  utimesSync(part, 0, 0);
  HistoryStore.open(dir, SILENT).add({ records: recordsOf([reportOf(2)]) });
  expect(runIds(recordsIn(dir))).toEqual([1, 2]);
  expect(readdirSync(dir).filter((name) => !/^history.*jsonl$/.test(name))).toEqual(['notes.jsonl']);
});

describe('damage', () => {
  const segment = { records: recordsOf(mainline('xxx.')), artifacts: ['1/1'], syncedUpTo: { here: 5 } };
  const bytes = encodeSegment(segment);

  test('a damaged line costs only itself, and makes the next sync look again', () => {
    const dir = workspace({ 'history.jsonl': bytes.toString().replace('"id":"3"', '"id":\0') });
    const warnings = [];
    const store = HistoryStore.open(dir, { ...SILENT, warning: (text) => warnings.push(text) });
    expect(runIds(store.records)).toEqual([1, 2, 4]);
    expect(warnings).toEqual([expect.stringContaining('history.jsonl: skipped 1 damaged line')]);
    expect([store.hasRead('1/1'), store.syncedUpTo('here')]).toEqual([false, null]);

    store.setDamageAside();
    expect(readdirSync(dir)).toContain('history.jsonl.damaged');
    expect(HistoryStore.open(dir, SILENT).isDamaged).toBe(false);
    expect(runIds(recordsIn(dir))).toEqual([1, 2, 4]);
  });

  test('a file cut anywhere keeps its whole lines, and never claims an artifact whose report is gone', () => {
    const cutAt = fc.integer({ min: 0, max: bytes.length });
    const property = fc.property(cutAt, (end) => {
      const { records, artifacts } = decodeSegment(bytes.subarray(0, end), 'cut');
      const wholeLines =
        bytes
          .subarray(0, end + 1)
          .toString()
          .split('\n').length - 2;
      expect(records).toEqual(segment.records.slice(0, Math.max(0, wholeLines)));
      expect(artifacts.length === 0 || records.length === 4).toBe(true);
    });
    fc.assert(property, { seed: 1 });
  });

  test.each(['null', '7', '[]', '{"failed":{}}', '{"failed":{"id":"a","run":null,"failures":[null]}}'])(
    'the line %s is skipped',
    (line) => {
      const read = decodeSegment(Buffer.concat([bytes, Buffer.from(line)]), 'odd');
      expect([read.records.length, read.damaged]).toEqual([4, 1]);
    },
  );

  test('a store that git gave Windows line ends and an editor a byte order mark reads the same', () => {
    const resaved = Buffer.from(`\ufeff${bytes.toString().replaceAll('\n', '\r\n')}`);
    expect(decodeSegment(resaved, 'resaved')).toEqual({ ...segment, damaged: 0 });
  });
});

test('a search reads every failed report of a large file, and no passing one', () => {
  const reports = mainline('.x'.repeat(20), { failure: { ...FAILURE, trace: 'é'.repeat(30_000) } });
  expect(runIds(HistoryStore.readFailed(storeOf(reports), SILENT))).toEqual(runIds(reports.filter(({ ok }) => !ok)));
});

test('a store of a later version is refused, not misread', () => {
  const dir = workspace({ 'history.jsonl': '{"format":"dejafail-history","version":2}\n' });
  expect(() => HistoryStore.open(dir, SILENT)).toThrow(/version 2.*Upgrade Dejafail/);
  expect(() => HistoryStore.readFailed(dir, SILENT, [/KeyError/])).toThrow(/version 2/);
});

test('a store written by the first release still opens', () => {
  const store = HistoryStore.open(join(import.meta.dirname, 'fixtures/store-v1'), SILENT);
  expect(store.isDamaged).toBe(false);
  expect(store.records.map(({ run, mainline, failures }) => [run.id, mainline, failures[0]?.signature])).toEqual([
    ['1', true, 'KeyError in load'],
    ['2', true, undefined],
  ]);
  // Ids must stay the same too, or a report would count twice after an upgrade.
  expect(store.records.map(({ id }) => id)).toEqual(recordsOf(mainline('x.')).map(({ id }) => id));
  expect([store.hasRead('1/1001'), store.syncedUpTo('this repository')]).toEqual([true, 1772330400000]);
});

test('past its limit, the carried store drops forks first and then the oldest', () => {
  const store = HistoryStore.open(storeOf([...mainline('xxx'), reportOf(4, [FAILURE], { fork: true })]), SILENT);
  const size = packStore(store, SILENT).length;
  const warnings = [];
  const log = { ...SILENT, warning: (text) => warnings.push(text) };
  const keptWithin = (maxBytes) => runIds(decodeSegment(packStore(store, log, maxBytes), 'packed').records);
  expect([size, size - 1, size * 0.6].map(keptWithin)).toEqual([
    [1, 2, 3, 4],
    [1, 2, 3],
    [2, 3],
  ]);
  expect(warnings).toHaveLength(2);
});
