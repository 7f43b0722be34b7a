// The driver on its own, with a stand-in's real process as its provider.
import { spawn } from 'node:child_process';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished, vi } from 'vitest';
import { loadChatDriver } from '../../../chat-drivers';

const standIn = (name) => fileURLToPath(new URL(`../../../../../e2e/stand-ins/${name}`, import.meta.url));
export const SCRIPTED = { label: 'Scripted', program: standIn('chat.mjs') };
export const CURSOR = {
  label: 'Cursor',
  dialect: 'cursor',
  program: standIn('cursor.mjs'),
  args: ['acp'],
  authMethod: 'cursor_login',
};

export const PATIENT = { timeout: 20_000, interval: 5 };

/** The messages and cards, as a transcript would have them. */
export function itemsOf(events) {
  const items = new Map();
  for (const { type, id, text, ...fields } of events) {
    const item = items.get(id);
    if (type === 'text') items.set(id, { [fields.role]: (item?.[fields.role] ?? '') + text });
    if (type === 'tool') items.set(id, { output: '', ...item, ...fields });
    if (type === 'toolOutput') item.output += text;
  }
  return [...items.values()];
}

export class Driven {
  events = [];
  prompts = 0;
  cwd = realpathSync(mkdtempSync(path.join(tmpdir(), 'acp-')));
  answered = new Set();

  constructor() {
    onTestFinished(() => {
      this.driver?.close();
      this.child?.kill();
      rmSync(this.cwd, { recursive: true });
    });
  }

  async start(context = SCRIPTED) {
    const { cwd } = this;
    const startChat = await loadChatDriver('acp', context.dialect);
    this.driver = await startChat({
      ...{ args: [], cwd, env: { HOME: cwd }, resume: null, model: null, mode: null },
      spawn: (program, args, env) => (this.child = spawn(process.execPath, [program, ...args], { cwd, env })),
      emit: (event) => this.events.push(event),
      ...context,
    });
    return this;
  }

  all = (type) => this.events.filter((event) => event.type === type);
  until = (find) => vi.waitUntil(find, PATIENT);

  prompt(text, images = []) {
    this.prompts++;
    this.driver.prompt({ text, images });
  }

  /** How the last prompt's turn ends. */
  ending = () => this.until(() => this.all('turnEnded')[this.prompts - 1]);

  turn(text, images) {
    this.prompt(text, images);
    return this.ending();
  }

  /** Answers the next request, and gives what it asked. */
  async answer(choices, text = null) {
    const { id, asking } = await this.until(() => this.all('requestOpened').find(({ id }) => !this.answered.has(id)));
    this.answered.add(id);
    this.driver.answer(id, { choices, text });
    return asking;
  }

  get items() {
    return itemsOf(this.events);
  }

  get lastWords() {
    return this.items.findLast((item) => item.assistant)?.assistant;
  }
}
