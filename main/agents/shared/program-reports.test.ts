import { expect, test } from 'vitest';
import { reportSignals } from './program-reports';

const parts = (state) => Array.from({ length: 255 }, (_, id) => ({ id: String(id), state }));
const reading = (records) => ({ records, report: { state: 'done', message: null, auth: false } });
const typesOf = (before, after, tasks) =>
  reportSignals(reading(before), reading(after), { known: false, hooked: true, tasks }).map(({ type }) => type);

test('a report about one of many parts says nothing of the others', () => {
  const last = { id: 'last', state: 'working' };
  const ended = { ...last, state: 'done' };
  expect(typesOf([...parts('done'), last], [...parts('done'), ended], [last])).toEqual(['activity', 'taskEnded']);
  expect(typesOf(parts('working'), [...parts('working'), last], parts('working'))).toEqual(['taskStarted', 'activity']);
});
