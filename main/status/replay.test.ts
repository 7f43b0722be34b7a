import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Manifests } from '../agents/manifests';
import { replay } from './replay';
import { bash, task, working } from './scene.fixture';
import { parseTrace } from './trace';

const FOLDER = new URL('../../e2e/traces/claude/', import.meta.url);
const read = (name) => readFileSync(new URL(name, FOLDER), 'utf8');
const statusesOf = (text) =>
  replay('claude', parseTrace(text), new Manifests()).checkpoints.map(({ status }) => status);

test.each(readdirSync(FOLDER))('%s replays right at every checkpoint', (name) => {
  const lines = read(name)
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const truths = lines.filter(({ kind }) => kind === 'note').map(({ truth }) => truth);
  // A recording holds no process exit, so `gone` cannot be replayed.
  const expected = truths.map((truth) => ({ done: 'review', gone: expect.any(String) })[truth] ?? truth);
  expect(statusesOf(read(name))).toEqual(expected);
});

test('a trace saved with CRLF, a byte-order mark and blank lines means the same', () => {
  const clean = read('permission-approve.osc7501.jsonl');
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
