import { expect, it } from 'vitest';
import { SourceIndex } from '../../src/evidence/source-index.js';

const index = new SourceIndex([
  'util.py',
  'src/shop/store.py',
  'src/net/conn.c',
  'src/db/conn.c',
  'src/only.c',
  'core/src/main/java/com/shop/Store.java',
  'core/src/main/java/com/shop/Assert.java',
]);
const frame = (file, name = 'f') => ({ function: name, file, line: 7 });

it.each([
  ['/home/runner/work/shop/shop/src/shop/store.py', 'src/shop/store.py'],
  ['D:\\a\\1\\s\\src\\net\\conn.c', 'src/net/conn.c'],
  ['/agent/s/contrib/../src/db/conn.c', 'src/db/conn.c'],
  ['../../../shop/src/db/conn.c', 'src/db/conn.c'],
  ['file:///app/util.py', 'util.py'],
  ['/venv/lib/python3.12/site-packages/shop/store.py', 'src/shop/store.py'],
  ['only.c', 'src/only.c'],
  ['conn.c', null],
  ['/venv/lib/python3.12/site-packages/requests/util.py', null],
  ['/usr/lib/python3.12/multiprocessing/util.py', null],
  ['/build/libfoo/only.c', null],
])('%s is %s', (file, path) => {
  expect(index.locate([frame(file)], null)?.path ?? null).toBe(path);
});

it('takes the innermost frame in the repository, by its package for the JVM', () => {
  const frames = [frame('Assert.java', 'org.junit.Assert.fail'), frame('Store.java', 'com.shop.Store$1.load')];
  expect(index.locate(frames, null)).toEqual({ path: 'core/src/main/java/com/shop/Store.java', line: 7 });
});

it('falls back to the place that the report declares', () => {
  const outside = [frame('/usr/include/x.h')];
  expect(index.locate(outside, { path: '/w/src/only.c', line: 3 })).toEqual({ path: 'src/only.c', line: 3 });
  expect(index.locate(outside, { path: './tests/t.py', line: 3 })).toEqual({ path: 'tests/t.py', line: 3 });
  expect(index.locate(outside, { path: '/elsewhere/t.py', line: 3 })).toBeNull();
});
