// Hooks, reports and traces, damaged, on their way through the adapters and the reducer.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CodemuxError } from '../../protocol/errors';
import { MAX_DETAIL_CHARS, MAX_TITLE_CHARS } from '../../protocol/limits';
import { Manifests } from '../agents/manifests';
import { replay } from '../panes/evidence/replay';
import { parseTrace } from '../panes/evidence/trace';
import { Tracker } from '../panes/evidence/tracker';
import { assertLine, damaged, damages, fuzz, OBSCURE, oddText, quickly, tear, torn } from '../system/fuzz.fixture';
import { applyReport, parseReport } from '../terminals/program-status';
import { describe } from './describe';
import { entryFrom } from './entry';
import { RECORDINGS } from './recordings.fixture';
import { initialState } from './state';

const manifests = new Manifests();
const pick = (list) => fc.noBias(fc.nat(list.length - 1));

function expectShowable(tracker) {
  const { detail, subject, reason, monitoring, agent } = describe(tracker.state);
  for (const text of [detail, subject, reason, monitoring?.reason]) assertLine(text, MAX_DETAIL_CHARS);
  assertLine(tracker.history.at(-1)?.what, MAX_DETAIL_CHARS);
  for (const text of [agent, tracker.sessionTitle('')]) assertLine(text, MAX_TITLE_CHARS);
  assertLine(entryFrom(tracker.state, 'pane').key, MAX_DETAIL_CHARS);
}

const hooksIn = ({ lines }) =>
  lines.flatMap(({ kind, event, env, payload, ctx }) =>
    kind === 'hook' ? { event, env, payload: { ...payload, ctx } } : [],
  );

/** An agent that could not be recorded gets, for each rule of its manifest, a payload with all that the rule reads. */
function imagined({ events, fields }) {
  const put = (payload, [key, ...rest], value) => ({
    ...payload,
    [key]: rest.length > 0 ? put(payload[key] ?? {}, rest, value) : value,
  });
  return Object.entries(events).flatMap(([event, rules]) =>
    rules.map(({ when, text = ['prompt'] }) => {
      const values = [...fields.session, ...fields.call, ...text].map((path) => [path, ['text']]);
      const payload = [...values, ...Object.entries(when)].reduce(
        (made, [path, [value]]) => put(made, path.split('.'), value),
        {},
      );
      return { event, env: {}, payload };
    }),
  );
}

test.each(manifests.all())('damaged hooks of $agent leave a status that can be shown', (manifest) => {
  const recorded = RECORDINGS.filter(({ agent }) => agent === manifest.agent).map(hooksIn);
  const sessions = [imagined(manifest), ...recorded.filter((hooks) => hooks.length > 0)];
  const faults = fc.array(fc.tuple(fc.noBias(fc.nat(999)), damages), { minLength: 1, maxLength: 8 });
  const property = fc.property(pick(sessions), faults, (session, changes) => {
    const hooks = [...sessions[session]];
    for (const [at, change] of changes) {
      const hook = hooks[at % hooks.length];
      hooks[at % hooks.length] = { ...hook, payload: damaged(hook.payload, change) };
    }
    const tracker = new Tracker(initialState(0), manifests);
    for (const [at, hook] of hooks.entries()) {
      quickly(() => tracker.hook(at, manifest.agent, hook));
      expectShowable(tracker);
    }
    const exported = tracker.trace.map((line) => JSON.stringify(line)).join('\n');
    expect(parseTrace(exported)).toHaveLength(tracker.trace.length);
  });
  fuzz(property, 20);
});

const encoded = oddText.map((text) => Buffer.from(text).toString('base64'));
const field = (key, ...values) => fc.oneof(...values, oddText).map((value) => `${key}=${value}`);
const report = fc
  .tuple(
    fc.constantFrom('idle', 'working', 'blocked', 'done', 'error', 'clear').map((state) => `state=${state}`),
    fc.array(
      fc.oneof(
        field('id', fc.constantFrom('a', 'a/b', 'ab', '__proto__')),
        field('app', fc.constantFrom('claude-code', 'pi', 'constructor')),
        field('kind', fc.constantFrom('auth', 'question')),
        field('title', encoded),
        field('msg', encoded, fc.constant(btoa('{'.repeat(2048))), fc.constant('A'.repeat(4000))),
        oddText,
      ),
      { maxLength: 4 },
    ),
  )
  .map((fields) => fields.flat().join(':'));

test('any program-status reports leave a status that can be shown, and a clear leaves nothing to answer', () => {
  const property = fc.property(fc.array(report, { maxLength: 12 }), (bodies) => {
    const tracker = new Tracker(initialState(0), manifests);
    let records = [];
    for (const [at, body] of [...bodies, 'state=clear'].entries()) {
      const parsed = quickly(() => parseReport(body));
      if (!parsed) continue;
      records = applyReport(records, parsed);
      expect(new Set(records.map(({ id }) => id)).size).toBe(records.length);
      tracker.reports(at, records);
      expectShowable(tracker);
    }
    expect(tracker.state.shown.status).not.toBe('permission');
  });
  fuzz(property, 100);
});

test('a damaged trace replays to a status for each note, or is refused by its line', () => {
  const property = fc.property(pick(RECORDINGS), damages, fc.option(tear, { freq: 2 }), (index, changes, rip) => {
    const { agent, lines: original } = RECORDINGS[index];
    const text = damaged(original, changes)
      .map((line) => JSON.stringify(line))
      .join('\n');
    let lines = [];
    try {
      lines = quickly(() => parseTrace(rip ? torn(text, rip) : text));
    } catch (error) {
      expect(error).toBeInstanceOf(CodemuxError);
      expect(error.message).toMatch(/^line \d+ of the trace/);
      expect(error.message).not.toMatch(OBSCURE);
    }
    const { checkpoints } = quickly(() => replay(agent, lines, manifests));
    expect(checkpoints).toHaveLength(lines.filter(({ kind }) => kind === 'note').length);
  });
  fuzz(property, 50);
});

test('a trace with a byte-order mark and CRLF reads as a clean one does', () => {
  const [{ text, lines }] = RECORDINGS;
  expect(parseTrace(`\ufeff${text.replaceAll('\n', '\r\n')}`)).toEqual(lines);
});
