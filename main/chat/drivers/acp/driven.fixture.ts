// The driver on its own, with all that it emits and all that the user does kept in order.
import { spawn } from 'node:child_process';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished, vi } from 'vitest';
import { startAcp } from '.';

const standIn = (name) => fileURLToPath(new URL(`../../../../e2e/stand-ins/${name}`, import.meta.url));
export const SCRIPTED = { label: 'Scripted', program: standIn('chat.mjs') };
export const CURSOR = { label: 'Cursor', program: standIn('cursor.mjs'), args: ['acp'] };

export class Driven {
  steps = [];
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
    this.driver = await startAcp({
      ...{ args: [], cwd, env: { HOME: cwd }, resume: null, model: null, mode: null },
      spawn: (program, args, env) => (this.child = spawn(process.execPath, [program, ...args], { cwd, env })),
      emit: (event) => this.steps.push(event),
      ...context,
    });
    return this;
  }

  all = (type) => this.steps.filter((step) => step.type === type);
  until = (find) => vi.waitUntil(find, { timeout: 20_000, interval: 5 });

  prompt(text, images = []) {
    this.steps.push({ type: 'prompted', text });
    this.driver.prompt({ text, images });
  }

  /** How the last prompt's turn ends. */
  ending = () => this.until(() => this.all('turnEnded')[this.all('prompted').length - 1]);

  turn(text, images) {
    this.prompt(text, images);
    return this.ending();
  }

  /** Answers the next request, and gives what it asked. */
  async answer(choices, text = null) {
    const { id, asking } = await this.until(() => this.all('requestOpened').find(({ id }) => !this.answered.has(id)));
    this.answered.add(id);
    this.steps.push({ type: 'answered', id, refused: choices.includes('deny') });
    this.driver.answer(id, { choices, text });
    return asking;
  }

  /** The messages and cards, as a transcript would have them. */
  get items() {
    const items = new Map();
    for (const { type, id, text, ...fields } of this.steps) {
      const item = items.get(id);
      if (type === 'text') items.set(id, { [fields.role]: (item?.[fields.role] ?? '') + text });
      if (type === 'tool') items.set(id, { output: '', ...item, ...fields });
      if (type === 'toolOutput') item.output += text;
    }
    return [...items.values()];
  }

  get lastWords() {
    return this.items.findLast((item) => item.assistant)?.assistant;
  }
}
