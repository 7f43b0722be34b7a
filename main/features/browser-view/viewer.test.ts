import { afterEach, expect, test, vi } from 'vitest';
import { MAX_UPLOAD_BYTES } from '../../../protocol/limits';
import { Viewer } from './viewer';

afterEach(() => vi.useRealTimers());

function open() {
  const sent = [];
  return { sent, viewer: new Viewer('view', { send: ({ data }) => sent.push(data.data ?? data.report.type) }, 'w1') };
}

test('a slow window skips frames, and always ends on the newest', () => {
  const { sent, viewer } = open();
  for (const data of 'abcde') viewer.show({ data, width: 1, height: 1 });
  expect(sent).toEqual(['a', 'b']);
  viewer.acknowledge();
  viewer.acknowledge();
  expect(sent).toEqual(['a', 'b', 'e']);
});

test('a page reaches the clipboard only just after a click or a key', () => {
  vi.useFakeTimers();
  const { sent, viewer } = open();
  const copy = () => viewer.report({ type: 'copy', text: 'code' });
  viewer.noteInput({ type: 'mouseMoved' });
  copy();
  viewer.report({ type: 'pointer', cursor: 'text', tooltip: '' });
  viewer.noteInput({ type: 'mousePressed' });
  copy();
  vi.advanceTimersByTime(5000);
  copy();
  expect(sent).toEqual(['pointer', 'copy']);
});

test('an upload that was cut off, or is too large, leaves nothing for the next', () => {
  const { staged } = open().viewer;
  const add = (name, index, offset, data = 'AAAA') => staged.add({ name, index, offset, data, mime_type: '' });
  add('cut off', 0, 0);
  add('whole', 0, 0);
  add('whole', 0, 3);
  expect(staged.take()).toEqual([{ name: 'whole', mimeType: '', parts: ['AAAA', 'AAAA'] }]);

  const half = Buffer.alloc(MAX_UPLOAD_BYTES / 2 + 1).toString('base64');
  add('one', 0, 0, half);
  expect(() => add('two', 1, 0, half)).toThrow('larger than 50 MiB');
  expect(staged.take()).toEqual([]);
});
