// Runs `codemux demo` as a visitor whose own home and temporary folder are the harness's.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { reachApp } from '../main/system/rpc/control-client';
import { test as base, expect } from './harness';

export const test = base.extend({
  startDemo: async ({ codemux }, use) => {
    const running = [];
    await use((...options) => {
      const [file, ...first] = codemux.command;
      const env = { ...codemux.env, TMPDIR: codemux.folder('../tmp') };
      // In a group of its own, as a shell would start it, so that Ctrl+C can be sent to the whole group.
      const child = spawn(file, [...first, 'demo', ...options], { cwd: codemux.project, env, detached: true });
      const demo = new Demo(child);
      running.push(demo);
      return demo;
    });
    for (const { child, exited } of running) if (child.kill()) await exited;
  },
});

class Demo {
  output = '';

  constructor(child) {
    this.child = child;
    this.exited = once(child, 'close').then(([code]) => code);
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (data) => (this.output += data));
  }

  async ready() {
    await expect.poll(() => this.output, { intervals: [50], timeout: 60_000 }).toContain('Ctrl+C');
    this.home = this.output.match(/CODEMUX_HOME=(\S+)/)[1];
    this.url = this.output.match(/http:\S+/)?.[0];
    return this;
  }

  async call(method, params = {}) {
    const app = await reachApp(this.home);
    return app.client.call(method, params).finally(app.close);
  }

  /** Waits until every script has run and every status is shown, and gives a pane's id for each status. */
  async everyStatus() {
    let panes = [];
    const shown = async () => {
      panes = (await this.call('pane.list')).filter(({ agent }) => agent);
      const { sessions } = await this.call('status.list');
      const isTaskDone = sessions.some(({ detail }) => detail === 'All tests pass now.');
      return (
        isTaskDone &&
        panes
          .map(({ status }) => status)
          .sort()
          .join(' ')
      );
    };
    await expect
      .poll(shown, { intervals: [200], timeout: 60_000 })
      .toBe('error idle monitoring monitoring permission review review review review unknown working')
      .catch(async (error) => {
        console.log((await this.call('status.list')).sessions);
        throw error;
      });
    return Object.fromEntries(panes.map(({ status, pane_id }) => [status, pane_id]));
  }

  pressCtrlC() {
    process.kill(-this.child.pid, 'SIGINT');
  }
}
