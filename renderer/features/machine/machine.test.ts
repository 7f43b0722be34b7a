import { afterAll, expect, test, vi } from 'vitest';

vi.stubGlobal('location', new URL('file:///index.html'));
vi.stubGlobal('window', Object.assign(new EventTarget(), { setTimeout }));
afterAll(() => vi.unstubAllGlobals());

const { Connection } = await import('./connection');
const { draftsOf } = await import('./draft-sync');
const { Machine, PRIMARY_MACHINE } = await import('./machine');
const { unsavedTexts } = await import('./pending-edits');

/** A machine that is not connected. The test plays its core's events, and reads its requests. */
function machineNamed(id) {
  const send = vi.fn();
  const machine = new Machine(id, new Connection({ send }));
  return { machine, send, emit: (event, data) => machine.client.receive({ event, data }) };
}

test('two machines keep panes with the same id apart', () => {
  const [here, there] = [machineNamed(PRIMARY_MACHINE), machineNamed('server')];
  const onChange = vi.fn();
  here.machine.store.watchPanes(['w1:p1'], onChange);

  here.emit('pane', { id: 'w1:p1', title: 'here' });
  there.emit('pane', { id: 'w1:p1', title: 'there' });
  there.machine.act('pane.close', { target: 'w1:p1' });

  expect([here, there].map(({ machine }) => machine.view.panes['w1:p1'].title)).toEqual(['here', 'there']);
  expect(onChange).toHaveBeenCalledOnce();
  expect([here, there].map(({ send }) => send.mock.calls.length)).toEqual([0, 1]);
  expect(here.machine.scoped('w1:p1')).not.toBe(there.machine.scoped('w1:p1'));
});

test('a draft belongs to the machine that it was typed for', () => {
  const [here, there] = [machineNamed(PRIMARY_MACHINE).machine, machineNamed('server').machine];

  draftsOf(here).set('name:w1', 'typed here');

  expect([here, there].map((machine) => draftsOf(machine).get('name:w1'))).toEqual(['typed here', undefined]);
  expect([here, there].map(unsavedTexts)).toEqual([['typed here'], []]);
});
