import { PassThrough } from 'node:stream';
import { expect, test } from 'vitest';
import { CdpConnection } from '../../browser/cdp';
import { readLines } from '../../system/lines';
import { TabView } from './tab-view';

test('a frame that arrives after a newer one is dropped, unless the clock was set back', async () => {
  const [commands, replies] = [new PassThrough(), new PassThrough()];
  const connection = new CdpConnection(commands, replies);
  readLines(commands, {
    separator: 0,
    onLine(line) {
      const { id, sessionId, method } = JSON.parse(line);
      setImmediate(() => replies.write(`${JSON.stringify({ id, sessionId, result: { sessionId: method } })}\0`));
    },
  });
  const shown = [];
  await TabView.open(connection.root, 'page', { onFrame: ({ data }) => shown.push(data), onReport() {} });

  for (const [data, timestamp] of Object.entries({ new: 9000.1, late: 9000, next: 9000.2, afterClockChange: 5400 })) {
    const params = { data, metadata: { timestamp } };
    connection.session('Target.attachToTarget').receive({ method: 'Page.screencastFrame', params });
  }
  expect(shown).toEqual(['new', 'next', 'afterClockChange']);
});
