import { expect, test } from 'vitest';
import { Emitter } from '../system/emitter';
import { StartOrder } from './start-order';

test('a hidden pane waits for the head start or for the user, and starts once', async () => {
  const layout = { current: { active_workspace_id: 'w2' }, changed: new Emitter() };
  let pass = () => {};
  const order = new StartOrder(layout, new Promise((resolve) => (pass = resolve)));
  const started = [];
  const [first, second, third] = ['w1', 'w2', 'w3'].map((id) => order.schedule(id, async () => void started.push(id)));
  await second;
  expect(started).toEqual(['w2']);

  layout.current.active_workspace_id = 'w3';
  layout.changed.emit();
  await third;
  expect(started).toEqual(['w2', 'w3']);

  pass();
  await first;
  await order.schedule('w4', async () => {});
  expect(started).toEqual(['w2', 'w3', 'w1']);
});
