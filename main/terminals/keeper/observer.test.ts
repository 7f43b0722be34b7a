import { expect, onTestFinished, test } from 'vitest';
import { Observer } from './observer';

test('a title that stood when Enter was pressed is told, however soon the next one comes', () => {
  const titles = [];
  const launch = { file: 'agent', args: [], cwd: '/', shell: false };
  const observer = new Observer('t', launch, { pid: process.pid, running: true }, ({ terminal }) =>
    titles.push(terminal.title),
  );
  onTestFinished(() => observer.dispose());
  observer.setTitle('Waiting');
  observer.checkNow();
  observer.setTitle('Ready');
  observer.sawInput(Buffer.from('\r'));
  observer.setTitle('Waiting');
  observer.checkNow();
  expect(titles).toEqual(['Waiting', 'Ready', 'Waiting']);
});

test('a flood of reports goes out as a few events, and the last has them all', () => {
  const events = [];
  const launch = { file: 'agent', args: [], cwd: '/', shell: false };
  const observer = new Observer('t', launch, { pid: process.pid, running: true }, (event) => events.push(event));
  onTestFinished(() => observer.dispose());
  for (let id = 0; id < 200; id++) observer.reported({ id: String(id), state: 'working' });
  observer.exited({ code: 0, signal: null });
  expect(events.map(({ type }) => type)).toEqual([...Array(11).fill('reported'), 'changed']);
  expect(events.at(-2).terminal.reports.records).toHaveLength(200);
});
