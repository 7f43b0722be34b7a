// The least of OpenClaw that the installed plugin needs: it calls what the plugin registers, and keeps what it sends.
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect } from '../harness';

export const telegram = (id) => ({ channel: 'telegram', to: `telegram:${id}`, sessionKey: 'agent:main:main' });
export const WEB_CHAT = { channel: 'webchat', sessionKey: 'agent:main:main' };
export const ANNA = telegram(1);

/** The part of OpenClaw's SDK that writes to the web chat. It keeps the messages in a file beside itself. */
const SDK = `import { appendFileSync } from 'node:fs';
export async function callGatewayFromCli(method, _options, params) {
  if (method !== 'chat.inject') throw new Error('unknown method: ' + method);
  appendFileSync(new URL('sent.log', import.meta.url), JSON.stringify(params) + '\\n');
}`;
const SDK_PACKAGE = { type: 'module', exports: { './plugin-sdk/gateway-runtime': './sdk.js' } };

export class StandIn {
  warnings = [];
  sent = [];
  /** Runs before each message that goes through an adapter, and may fail it or hold it up. */
  beforeSend = async (_message) => {};

  constructor(codemux) {
    this.stateDir = codemux.folder('.openclaw');
    this.storeFile = path.join(this.stateDir, 'codemux/watches.json');
    codemux.write('node_modules/openclaw/package.json', JSON.stringify(SDK_PACKAGE));
    this.webChatLog = path.join(path.dirname(codemux.write('node_modules/openclaw/sdk.js', SDK)), 'sent.log');
    codemux.cleanUps.push(() => this.stop());
  }

  /** Like OpenClaw, it registers the plugin twice, and takes the service from one and the tools from the other. */
  async start(settings = {}) {
    const { default: plugin } = await import(pathToFileURL(path.join(this.stateDir, 'extensions/codemux/plugin.js')));
    const sendText = async (message) => {
      await this.beforeSend(message);
      this.sent.push(message);
    };
    const api = {
      pluginConfig: settings,
      logger: { warn: (text) => this.warnings.push(text) },
      runtime: { channel: { outbound: { loadAdapter: async () => ({ sendText }) } } },
      registerCommand: ({ handler }) => (this.handler = handler),
      registerTool() {},
      registerService() {},
    };
    this.tools = {};
    plugin.register({ ...api, registerService: (service) => (this.service = service) });
    plugin.register({ ...api, registerTool: (make, { name }) => (this.tools[name] = make) });
    this.service.start({ stateDir: this.stateDir });
  }

  async stop() {
    await this.service?.stop();
  }

  async restart(settings) {
    await this.stop();
    await this.start(settings);
  }

  /** Sends `/codemux ARGS`, and gives the answer. */
  async say(args, chat = ANNA) {
    return (await this.handler({ isAuthorizedSender: true, args, commandBody: `/codemux ${args}`, ...chat })).text;
  }

  /** Watches the only agent. */
  async watch(chat) {
    expect(await this.say('watch', chat)).toContain('This chat will hear');
  }

  async tool(name, given = {}, deliveryContext = ANNA) {
    const { content } = await this.tools[name]({ senderIsOwner: true, deliveryContext }).execute('call-1', given);
    return content[0].text;
  }

  /** The messages that came to a chat by themselves. */
  messages(chat = ANNA) {
    if (chat !== WEB_CHAT) return this.sent.filter(({ to }) => to === chat.to).map(({ text }) => text);
    const log = existsSync(this.webChatLog) ? readFileSync(this.webChatLog, 'utf8') : '';
    return (log.match(/.+\n/g) ?? []).map((line) => JSON.parse(line).message);
  }

  /** Waits until the chat has had just these messages, each given by how it begins. */
  async expectHeard(beginnings, chat = ANNA) {
    const begun = () => this.messages(chat).map((text, at) => text.slice(0, beginnings[at]?.length));
    await expect.poll(begun, { intervals: [20] }).toEqual(beginnings);
  }

  stored() {
    return JSON.parse(readFileSync(this.storeFile, 'utf8'));
  }
}
