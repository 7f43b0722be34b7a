import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Manifests } from '../../agents/manifests';
import { initialState } from '../../status/state';
import { bash, task, working } from '../../status/test-pane.fixture';
import { applyStep, replay, stepsOf } from './replay';
import { parseTrace } from './trace';
import { Tracker } from './tracker';

const FOLDER = new URL('../../../e2e/traces/', import.meta.url);
const read = (name) => readFileSync(new URL(name, FOLDER), 'utf8');
const statusesOf = (text, agent = 'claude') =>
  replay(agent, parseTrace(text), new Manifests()).checkpoints.map(({ status }) => status);

/** Those of chats are the drivers' to replay. */
const TRACES = readdirSync(FOLDER, { recursive: true })
  .filter((name) => name.endsWith('.jsonl') && !name.startsWith('chats'))
  .map((name) => name.replaceAll('\\', '/').replace('.jsonl', ''));
const EXCEPTIONS = JSON.parse(read('exceptions.json'));
/** A recording holds no process exit, so for `gone` the best is a status in which nothing goes on. */
const RIGHT = { done: ['review', 'idle'], idle: ['idle', 'review'], gone: ['idle', 'review', 'error'] };

const linesOf = (trace) =>
  read(`${trace}.jsonl`)
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

function checkpointsOf(trace) {
  const statuses = statusesOf(read(`${trace}.jsonl`), trace.split('/')[0]);
  const notes = linesOf(trace).filter(({ kind }) => kind === 'note');
  return notes.map(({ t, truth }, index) => {
    const { blind = truth === 'gone', missed = false } =
      EXCEPTIONS.find((one) => one.trace === trace && one.t === t) ?? {};
    const status = statuses[index];
    return { t, truth, status, blind, missed, right: (RIGHT[truth] ?? [truth]).includes(status) };
  });
}

test.each(TRACES)('%s replays right, but for its listed exceptions', (trace) => {
  expect(checkpointsOf(trace).filter(({ right, missed }) => right === missed)).toEqual([]);
});

test('a finished turn asks for a look, and an interrupted or refused one does not', () => {
  const confused = TRACES.flatMap((trace) =>
    checkpointsOf(trace).flatMap(({ truth, status }) =>
      `${truth} ${status}`.match(/done idle|idle review/) ? trace : [],
    ),
  );
  // Here the user has left a plan unanswered, which is still worth a look.
  expect(confused).toEqual(['codex/plan-approval']);
});

test('the score is the one in the manual', () => {
  const all = TRACES.flatMap(checkpointsOf);
  const scoreOf = (checkpoints) => `${checkpoints.filter(({ right }) => right).length} of ${checkpoints.length}`;
  const [sighted, whole] = [scoreOf(all.filter(({ blind }) => !blind)), scoreOf(all)];
  console.log(`${TRACES.length} traces: ${sighted} checkpoints right, or ${whole} with the blind ones.`);
  const manual = read('../../docs/agents.md');
  expect([sighted, whole].filter((score) => !manual.includes(score))).toEqual([]);
});

test.each(TRACES.filter((trace) => !trace.startsWith('claude/')))(
  '%s means the same with other prompts and no notes',
  (trace) => {
    const reworded = linesOf(trace).map((line) =>
      JSON.stringify(line.kind === 'note' ? { t: line.t, kind: 'note' } : line),
    );
    const text = reworded.join('\n').replace(/ESCALATE|RUN|SLOW|FAIL|@\w+|hello|mock|touch|sleep/gi, 'other');
    expect(statusesOf(text, trace.split('/')[0])).toEqual(checkpointsOf(trace).map(({ status }) => status));
  },
);

test.each(TRACES)('%s, as `explain --trace` would keep it, replays the same and holds no text', (trace) => {
  const [agent] = trace.split('/');
  // A held hook is known to the app that holds it, and is no part of what it hears.
  const lines = parseTrace(read(`${trace}.jsonl`)).map((line) => ({ ...line, waitsMs: undefined }));
  const first = replay(agent, lines, new Manifests());
  const kept = [...lines.filter(({ kind }) => kind === 'note'), ...first.trace].sort((a, b) => a.t - b.t);
  expect(replay(agent, kept, new Manifests()).checkpoints).toEqual(first.checkpoints);
  expect(JSON.stringify(first.trace)).not.toMatch(/hello|the mock|mock t|touch|sleep|colour|home\/user/i);
});

// Frozen, so that an adapter or the reducer throws if it changes its input.
const throughJson = (value) => JSON.parse(JSON.stringify(value), (_, part) => Object.freeze(part));

test.each(TRACES)('%s has the same evidence when that is saved as JSON and loaded before every step', (trace) => {
  const [agent] = trace.split('/');
  const manifests = new Manifests();
  const steps = stepsOf(parseTrace(read(`${trace}.jsonl`)));
  const unbroken = new Tracker(initialState(steps[0].t), manifests);
  let reloaded = new Tracker(unbroken.evidence, manifests);
  for (const step of steps) {
    reloaded = new Tracker(throughJson(reloaded.evidence), manifests);
    applyStep(unbroken, agent, step);
    applyStep(reloaded, agent, step);
    expect(reloaded.evidence).toEqual(unbroken.evidence);
  }
});

test('a trace saved with CRLF, a byte-order mark and blank lines means the same', () => {
  const clean = read('claude/permission-approve.osc7501.jsonl');
  expect(statusesOf(`\ufeff${clean.replaceAll('\n', '\r\n\r\n')}`)).toEqual(statusesOf(clean));
});

test('a faulty line is named', () => {
  expect(() => parseTrace('{"t":1,"kind":"note"}\n{"t":2,"kind":"osc"}')).toThrow(/line 2 .* data/);
  expect(() => parseTrace('{"t":1,')).toThrow(/line 1 .* not valid JSON/);
});

test("a live pane's trace replays to its status, and holds no prompt, command or output", () => {
  const pane = working();
  const steps = [
    () => pane.prompt('private prompt').report('working', { msg: 'private step' }).title('◐ private title'),
    () => pane.hook('PermissionRequest', bash('private command')).report('blocked', { msg: 'private command' }),
    () =>
      pane
        .report('working')
        .hook('PostToolUse', bash('private command', { tool_response: { stdout: 'private output' } })),
    () =>
      pane.hook('Stop', {
        last_assistant_message: 'private words',
        background_tasks: [{ ...task('shell'), command: 'private' }],
      }),
    () => pane.report('working', { id: 't1' }).report('working', { msg: '1 shell still running' }),
    () => pane.report('clear', { id: 't1' }).report('done'),
  ];
  for (const step of steps) {
    step();
    const trace = [...pane.tracker.trace, { t: pane.now, kind: 'note' }].map((line) => JSON.stringify(line)).join('\n');
    expect(statusesOf(trace)).toEqual([pane.status]);
    expect(trace).not.toMatch(/private|cHJpdmF0/);
  }
  expect(pane.status).toBe('review');
});
