import { parse } from 'smol-toml';
import { describe, expect, test } from 'vitest';
import { parseJsonc } from '../../system/jsonc';
import { agentsNamed } from './agents';
import { install, uninstall } from './installer';
import { changeMcpEntry, mcpLaunch, takesMcpServers } from './mcp';
import { sandbox } from './sandbox.fixture';

const agentNamed = (name) => agentsNamed(name)[0];
const change = (box, name, wanted, more) => changeMcpEntry(agentNamed(name), box, { wanted, ...more });

test.each(
  agentsNamed()
    .filter(takesMcpServers)
    .map(({ name }) => name),
)('%s gets the entry once, and loses it whole', (name) => {
  const box = sandbox();
  const before = box.tree();
  const { file, changed } = change(box, name, true);
  expect(changed).toBe(true);
  expect(box.read(file)).toContain(mcpLaunch(box.paths).command);
  expect(change(box, name, true).changed).toBe(false);
  expect(change(box, name, false).changed).toBe(true);
  expect(box.tree()).toEqual(before);
});

test('a file as people save it keeps its other servers, comments and line ends', () => {
  const box = sandbox();
  const file = box.at('.config/opencode/opencode.jsonc');
  const theirs = '\uFEFF{\r\n\t// mine\r\n\t"mcp": {\r\n\t\t"docs": { "type": "remote" }, // wiki\r\n\t},\r\n}\r\n';
  box.write(file, theirs);
  change(box, 'opencode', true);
  expect(Object.keys(parseJsonc(box.read(file)).mcp)).toEqual(['docs', 'codemux']);
  expect(box.read(file)).not.toMatch(/[^\r]\n/);
  box.write(file, box.read(file).replace('mine', 'ours'));
  change(box, 'opencode', false);
  expect(box.read(file)).toBe(theirs.replace('mine', 'ours'));
});

test("the user's own server of that name is replaced only by force", () => {
  const box = sandbox();
  const theirs = '{ "mcpServers": { "codemux": { "command": "npx", "args": ["other"] } } }';
  box.write(box.at('.claude.json'), theirs);
  for (const wanted of [true, false]) expect(() => change(box, 'claude', wanted)).toThrow(/runs another command/);
  expect(box.read(box.at('.claude.json'))).toBe(theirs);
  change(box, 'claude', true, { force: true });
  expect(JSON.parse(box.read(box.at('.claude.json'))).mcpServers.codemux).toMatchObject(mcpLaunch(box.paths));
});

test('the entry and the hooks share a file without disturbing each other', async () => {
  const box = sandbox();
  const before = box.tree();
  await install(agentNamed('gemini'), box, {});
  const withHooks = box.tree();
  change(box, 'gemini', true);
  change(box, 'gemini', false);
  expect(box.tree()).toEqual(withHooks);
  await uninstall(agentNamed('gemini'), box, {});
  expect(box.tree()).toEqual(before);
});

describe("Codex's config.toml", () => {
  function withConfig(text) {
    const box = sandbox();
    const file = box.at('.codex/config.toml');
    box.write(file, text);
    return { box, file };
  }

  test.each([
    'model = "m"',
    '\uFEFFmodel = "m" # mine\r\n\r\n[mcp_servers.docs]\r\ncommand = "docs"\r\n',
    'big = 9007199254740993\nsince = 2026-01-01\n[mcp_servers]\ndocs = { command = "docs" }\n',
  ])('is restored: %j', (theirs) => {
    const { box, file } = withConfig(theirs);
    change(box, 'codex', true);
    expect(box.read(file).startsWith(theirs)).toBe(true);
    change(box, 'codex', false);
    expect(box.read(file)).toBe(theirs);
  });

  test('keeps what was added to the entry on an install, and what was added after it on an uninstall', () => {
    const { box, file } = withConfig('model = "m"\n');
    change(box, 'codex', true);
    const allowed = '\n[mcp_servers.codemux.tools.browser_open]\napproval_mode = "approve"\n';
    const later = '\n# mine\n[mcp_servers.codemux2]\ncommand = "x"\n';
    box.write(file, box.read(file) + allowed + later);
    expect(change(box, 'codex', true).changed).toBe(false);
    expect(parse(box.read(file)).mcp_servers.codemux).toMatchObject({ ...mcpLaunch(box.paths), tools: {} });
    change(box, 'codex', false);
    expect(box.read(file)).toBe(`model = "m"\n${later}`);
  });

  test.each([
    ['a = 1\nmodel = \n', /line 2: not valid TOML/],
    ['a = 1\nmcp_servers = { docs = { command = "docs" } }\n', /line 2: each server has to be a table of its own/],
  ])('is left alone, with the cause: %j', (theirs, cause) => {
    const { box, file } = withConfig(theirs);
    expect(() => change(box, 'codex', true)).toThrow(cause);
    expect(box.read(file)).toBe(theirs);
  });
});
