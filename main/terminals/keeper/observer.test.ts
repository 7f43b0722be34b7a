import { expect, onTestFinished, test } from 'vitest';
import { Observer } from './observer';

test('a title that stood when Enter was pressed is told, however soon the next one comes', () => {
  const titles = [];
  const launch = { file: 'agent', args: [], cwd: '/', shell: false };
  const observer = new Observer('t', launch, { pid: process.pid, running: true }, ({ terminal }) =>
    titles.push(terminal.title),
  );
  onTestFinished(() => observer.dispose());
  observer.titled('Waiting');
  observer.lookNow();
  observer.titled('Ready');
  observer.sawInput(Buffer.from('\r'));
  observer.titled('Waiting');
  observer.lookNow();
  expect(titles).toEqual(['Waiting', 'Ready', 'Waiting']);
});
