// A real agent gets what stopped a landing, and no step runs while it works.
import path from 'node:path';
import { expect } from './harness';
import { Claude, Codex, test } from './harness/agents';
import { STARTS_WITHIN_MS } from './harness/agents/agent';
import { tmuxOf } from './harness/multiplexers';
import { addHook, commitIn } from './landing.fixture';

test.describe.configure({ mode: 'parallel' });

for (const [Agent, inTmux] of [
  [Claude, true],
  [Codex, false],
]) {
  test(`${Agent.label}${inTmux ? ' in tmux' : ''} gets a failed hook and a conflict, and cannot land`, async ({
    install,
    codemux,
  }) => {
    test.slow();
    const agent = await install(Agent);
    const project = codemux.repository('code/project');
    const git = (...args) => codemux.git(project, ...args);
    git('branch', 'fix');
    commitIn(codemux, project, 'README.md', 'theirs\n');
    git('switch', 'fix');
    codemux.write(agent.inProject('README.md'), 'ours\n');
    addHook(codemux, path.join(project, '.git'), 'pre-commit', 'test -e mended || { echo "!bad indent"; exit 1; }');
    await codemux.serve();
    const pane = inTmux ? await tmuxOf(codemux).session('shop', project) : await agent.start();
    if (inTmux) {
      await codemux.shell(pane, agent.command);
      await codemux.expectText(pane, agent.screens.prompt, { timeout: STARTS_WITHIN_MS });
      await expect.poll(() => agent.entry(pane)).toMatchObject({ agent: agent.kind, status: 'idle' });
    }
    const [workspace_id] = pane.split(':');
    const get = () => codemux.call('landing.get', { workspace_id });
    const take = async (step) =>
      codemux.call('landing.step', { workspace_id, step, route: 'local', shown: (await get()).shown, message: 'Fix' });
    const received = () => JSON.stringify(agent.model.requests);
    const nextIs = (label) => expect.poll(async () => (await get()).next).toMatchObject({ label, blocker: null });

    await expect(take('commit')).rejects.toThrow('the pre-commit hook failed');
    await take('send_to_agent');
    await expect.poll(received).toMatch(/pre-commit hook failed.*> !bad indent/);
    await codemux.until(pane, 'review');
    await agent.send(pane, agent.guarded('touch mended; codemux land -m Mine'));
    await codemux.expectText(pane, agent.screens.dialog);
    await expect(take('commit')).rejects.toThrow('an agent is working');
    await agent.approve(pane);
    await codemux.until(pane, 'review');
    await nextIs('Commit');
    await take('commit');

    await expect(take('update')).rejects.toThrow('conflicts with main in README.md');
    await take('send_to_agent');
    await expect.poll(received).toMatch(/merge conflicts.*> Merge main into fix.*> README\.md/);
    await codemux.until(pane, 'review');
    await agent.runApproved(pane, 'echo both > README.md');
    await nextIs('Commit the merge');
    await take('commit');
    expect(git('log', '--first-parent', '--format=%s', 'main..fix')).toBe('Fix\nFix');
  });
}
