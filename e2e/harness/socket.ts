// A client of the control socket that behaves as herdr's clients do: one connection for each request.
import { createConnection } from 'node:net';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { controlSocket } from '../../main/system/home';
import { expect } from './expect';

export const line = (method, params = {}, id = 'r1') => `${JSON.stringify({ id, method, params })}\n`;

export function herdrClient(codemux) {
  const open = () => createConnection(controlSocket(codemux.codemuxHome)).on('error', () => {});

  /** Sends one request, and reads until the app closes the connection. */
  async function reply(method, params) {
    const socket = open();
    socket.write(line(method, params));
    return JSON.parse(await text(socket));
  }

  async function ask(method, params) {
    const { result, error } = await reply(method, params);
    if (error) throw new Error(`${method}: ${error.code}: ${error.message}`);
    return result;
  }

  /** Returns an array, to which each event is added as it arrives. */
  async function subscribe(...subscriptions) {
    const [socket, lines] = [open(), []];
    codemux.cleanUps.push(() => socket.destroy());
    createInterface(socket).on('line', (each) => lines.push(JSON.parse(each)));
    socket.write(line('events.subscribe', { subscriptions }));
    await expect
      .poll(() => lines[0], { intervals: [10] })
      .toEqual({ id: 'r1', result: { type: 'subscription_started' } });
    lines.shift();
    return lines;
  }

  return {
    open,
    ask,
    subscribe,
    codeOf: async (method, params) => (await reply(method, params)).error?.code,
    agent: async (target) => (await ask('agent.get', { target })).agent,
  };
}
