// Clients of every kind, each of which starts a request and then drops its connection.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import WebSocket from 'ws';
import { herdrClient, line } from '../../e2e/harness/socket';
import { Emitter } from '../../main/system/emitter';
import { Client } from '../../protocol/client';

/** Connects as a browser's window does, and records the status that it is sent for each pane. */
export async function openWindow(codemux) {
  const socket = new WebSocket(codemux.url.replace('http', 'ws'));
  const [events, statuses] = [new Emitter(), new Map()];
  const client = new Client(
    (request) => socket.send(JSON.stringify(request)),
    (message) => events.emit(message),
  );
  const note = ({ id, status }) => statuses.set(id, status.status);
  events.on(({ event, data }) => event === 'pane' && note(data));
  socket.on('message', (data) => {
    const message = JSON.parse(data);
    // Record the reply's panes before the promise resolves, since later events may be in the same packet.
    message.result?.panes?.forEach(note);
    client.receive(message);
  });
  await once(socket, 'open');
  await client.call('window.attach', {});
  const next = (wanted) => new Promise((resolve) => events.on(({ event }) => event === wanted && resolve()));
  return { client, statuses, next, drop: () => socket.terminate() };
}

/** Requests start in order, so once any reply has come, the first request has started. */
const onSocket = (method, paramsFor) => async (codemux, pane_id) => {
  const socket = herdrClient(codemux).open();
  socket.write(line(method, paramsFor(pane_id)) + line('app.health', {}, 'r2'));
  const [data] = await once(socket, 'data');
  socket.destroy();
  const { error } = JSON.parse(String(data).split('\n')[0]);
  if (error) throw new Error(`${method}: ${error.message}`);
};

export const DISCONNECTING_CLIENTS = [
  onSocket('status.wait', (target) => ({ target, until: ['unknown'] })),
  onSocket('status.wait', () => ({ any: true, until: ['unknown'], timeout_ms: 3_600_000 })),
  onSocket('agent.wait', (target) => ({ target, until: ['unknown'] })),
  onSocket('events.subscribe', (pane_id) => ({
    subscriptions: [{ type: 'pane.agent_status_changed', pane_id }, { type: 'pane.closed' }],
  })),
  onSocket('question.ask', () => ({ kind: 'text', text: 'Which branch?' })),
  onSocket('phone.attach', () => ({})),
  async (codemux) => {
    const socket = herdrClient(codemux).open();
    await new Promise((written) => socket.write('{"id":1,"method":"status.', written));
    socket.destroy();
  },
  async (codemux, pane_id) => {
    const { client, next, drop } = await openWindow(codemux);
    await Promise.all([next('terminal.snapshot'), client.call('terminal.attach', { pane_id, cols: 100, rows: 30 })]);
    await Promise.all([next('terminal.output'), client.call('terminal.input', { pane_id, data: 'echo {1..300}\r' })]);
    drop();
  },
];

/** Starts `codemux watch`, and returns a function that kills it. */
export async function startWatch(codemux) {
  const [program, ...args] = codemux.command;
  const child = spawn(program, [...args, 'watch'], { env: codemux.env, stdio: ['ignore', 'pipe', 'inherit'] });
  const kill = () => child.kill('SIGKILL');
  codemux.cleanUps.push(kill);
  await once(child.stdout, 'data');
  return kill;
}
