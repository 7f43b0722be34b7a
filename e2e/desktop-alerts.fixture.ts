// A real notification daemon, dunst, on a session bus that is this test's alone.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { test as base, expect } from './inbox.fixture';

/** With no service folders, so that nothing else is started. */
const busConfig = (socket) => `<busconfig>
  <type>session</type>
  <listen>unix:path=${socket}</listen>
  <policy context="default"><allow own="*"/><allow send_destination="*" eavesdrop="true"/><allow eavesdrop="true"/></policy>
</busconfig>`;

const NOTIFY_CALL = /member=Notify\n.*\n.*\n.*\n\s*string "(.*)"\n\s*string "(.*)"\n/g;

export const test = base.extend({
  daemon: async ({ codemux }, use) => {
    const socket = path.join(codemux.root, 'bus');
    const env = Object.assign(codemux.env, { DBUS_SESSION_BUS_ADDRESS: `unix:path=${socket}` });
    const started = [];
    const start = (command, ...args) => {
      started.unshift(spawn(command, args, { env, stdio: ['ignore', 'pipe', 'ignore'] }));
      return started[0].stdout.setEncoding('utf8');
    };
    const control = (...args) => execFileSync('dunstctl', args, { env, encoding: 'utf8', stdio: 'pipe' });
    const showing = () => Number(control('count', 'displayed'));

    try {
      await once(
        start('dbus-daemon', '--print-address', `--config-file=${codemux.write('bus.conf', busConfig(socket))}`),
        'data',
      );
      let traffic = '';
      await once(
        start('dbus-monitor', 'member=Notify').on('data', (data) => (traffic += data)),
        'data',
      );
      start('dunst', '-config', codemux.write('dunstrc', '[global]\nmarkup = full\n[urgency_normal]\ntimeout = 0\n'));
      await expect(showing).toPass({ intervals: [50] });
      await use({
        showing,
        /** The two things that dunst binds to the mouse button. */
        click() {
          control('action', '0');
          control('close');
        },
        /** The title and body of each notification so far. */
        received: () => [...traffic.matchAll(NOTIFY_CALL)].map(([, title, body]) => [title, body]),
      });
    } finally {
      // Chromium aborts when its bus goes away.
      await codemux.run(['quit']);
      for (const child of started) child.kill();
    }
  },
});
