import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { createDeadline } from '../../src/hosts/deadline.js';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const taking = (ms) => () => new Promise((resolve) => setTimeout(resolve, ms));

test('time between requests is free, and overlapping requests count once', async () => {
  const deadline = createDeadline(1000);
  const both = Promise.all([deadline.within('a', taking(300)), deadline.within('b', taking(400))]);
  await vi.advanceTimersByTimeAsync(60_000);
  await both;
  expect(deadline.remaining()).toBe(600);
});

test('work past the deadline is left behind, and no more is begun', async () => {
  const deadline = createDeadline(1000);
  const slow = expect(deadline.within('read', taking(5000))).rejects.toThrow('Could not read: the 1 s allowed');
  await vi.advanceTimersByTimeAsync(1000);
  await slow;
  const next = vi.fn();
  await expect(deadline.within('write', next)).rejects.toMatchObject({ kind: 'unavailable' });
  expect(next).not.toHaveBeenCalled();
});
