import { expect, test } from 'vitest';
import { Emitter } from '../system/emitter';
import { Connection } from '../system/rpc/connection';
import { Shutdown } from '../system/shutdown';
import { RunningFeatures } from './running-features';

function setUp() {
  const features = new RunningFeatures(new Shutdown());
  const received = [];
  return { features, received, client: new Connection(features.handlers, (message) => received.push(message)) };
}

test('a method whose feature is absent gets an error that names it', async () => {
  const { client, received } = setUp();
  await client.receive({ id: 1, method: 'push.test' });
  const message = 'this build of Codemux has no feature that handles "push.test"';
  expect(received).toEqual([{ id: 1, error: { code: 'unavailable', message } }]);
});

test('two features cannot handle one method', () => {
  const { features } = setUp();
  features.add({ handlers: { 'push.test': () => {} } });
  expect(() => features.add({ handlers: { 'push.test': () => {} } })).toThrow('two features handle "push.test"');
});

test("a window gets every feature's snapshot, and each event once until it closes", async () => {
  const { features, client, received } = setUp();
  const changed = new Emitter();
  features.add({ window: { snapshot: () => ({ closed_count: 2 }), subscribe: () => [] } });
  features.add({
    window: {
      snapshot: () => ({ notices: [] }),
      subscribe: (window) => [changed.on(() => window.send({ event: 'notices', data: [] }))],
    },
  });

  for (const id of [1, 2]) await client.receive({ id, method: 'window.attach' });
  changed.emit();
  client.close();
  changed.emit();
  const result = { closed_count: 2, notices: [] };
  expect(received).toEqual([
    { id: 1, result },
    { id: 2, result },
    { event: 'notices', data: [] },
  ]);
});
