// Damaged requests: each is left to the agent's own dialog, or else decided exactly as the user chose.
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { ClaudeRequestReader } from '../../agents/claude/answering';
import { codexRequestReader } from '../../agents/codex/answering';
import { hermesRequestReader } from '../../agents/hermes/answering';
import { kilo, opencode } from '../../agents/registry';
import { checkAsking } from '../../panes/questions/checks';
import { RECORDINGS } from '../../status/recordings.fixture';
import { damaged, damages, fuzz, quickly } from '../../system/fuzz.fixture';

// A damaged path could name any file.
vi.mock('../../agents/claude/read-for-diff', () => ({ readForDiff: () => 'one\ntwo\n' }));
vi.mock('node:fs/promises', () => ({ readFile: async () => Buffer.alloc(0) }));

const recorded = (name) =>
  RECORDINGS.filter(({ agent }) => agent === name)
    .flatMap(({ lines }) => lines.flatMap(({ payload }) => payload ?? []))
    .filter(({ hook_event_name, type }) => /^PermissionRequest$|\.asked$/.test(hook_event_name ?? type));

const HERMES = {
  hook_event_name: 'transport_request',
  command: 'rm -r build',
  description: 'recursive delete',
  allowed_choices: ['once', 'session', 'always', 'deny'],
};
const behavior = (decision) => decision.hookSpecificOutput.decision.behavior;

const AGENTS = [
  [
    'claude',
    new ClaudeRequestReader(),
    recorded('claude'),
    behavior,
    { allow: 'allow', always: 'allow', deny: 'deny' },
  ],
  ['codex', codexRequestReader, recorded('codex'), behavior, { allow: 'allow', deny: 'deny' }],
  ...Object.entries({ opencode: opencode.answering(), kilo: kilo.answering() }).map(([name, reader]) => [
    ...[name, reader, recorded(name), ({ reply }) => reply],
    { allow: 'once', always: 'always', deny: 'reject' },
  ]),
  [
    ...['hermes', hermesRequestReader, [HERMES], ({ choice }) => choice],
    { allow: 'once', session: 'session', always: 'always', deny: 'deny' },
  ],
];

async function exchangeOf(reader, payload) {
  const exchange = await quickly(() => (async () => reader.read(payload, 'Summary'))().catch(() => null));
  try {
    exchange?.askings.forEach(checkAsking);
    return exchange;
  } catch {
    return null;
  }
}

test.each(AGENTS)('%s', async (_name, reader, requests, verdictOf, verdicts) => {
  let asked = 0;
  const property = fc.asyncProperty(fc.noBias(fc.nat(requests.length - 1)), damages, async (index, changes) => {
    const payload = damaged(requests[index], changes);
    const exchange = await exchangeOf(reader, payload);
    const [asking] = exchange?.askings ?? [];
    if (asking?.kind !== 'permission') return;
    asked++;
    const command = payload.command ?? payload.tool_input?.command ?? payload.properties?.metadata?.command;
    if (typeof command === 'string' && asking.body?.format === 'command') expect(asking.body.text).toBe(command);
    for (const { id } of asking.choices) {
      const decision = exchange.decide([{ choices: [id], text: null }]);
      expect(verdictOf(decision)).toBe(verdicts[id]);
      const { updatedInput = payload.tool_input, updatedPermissions } = decision.hookSpecificOutput?.decision ?? {};
      expect(updatedInput).toEqual(payload.tool_input);
      if (id !== 'always' && payload.tool_name !== 'ExitPlanMode') expect(updatedPermissions).toBeUndefined();
    }
  });
  await fuzz(property, 60);
  expect(asked).toBeGreaterThan(0);
});
