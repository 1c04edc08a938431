import { expect, it } from 'vitest';
import { decodeText } from '../../src/model/decode.js';
import { clip, clipBytes, count } from '../../src/model/text.js';

it('cuts text between characters', () => {
  expect(clip('ab🙂cd', 4)).toBe('ab…');
  expect(clipBytes('日本語です', 11)).toBe('日本…');
  expect(clipBytes('日本', 6)).toBe('日本');
});

it('counts', () => {
  expect([count(1, 'test'), count(1234567, 'test')]).toEqual(['1 test', '1,234,567 tests']);
});

it('decodes a file that mixes UTF-8 with Windows-1252', () => {
  const bytes = Buffer.concat([Buffer.from('日 '), Buffer.from([0xe9, 0x20, 0x80]), Buffer.from('\r\n')]);
  expect(decodeText(bytes)).toBe('日 é €\n');
});
