// `scripted [--model NAME] [PROMPT]`: the demo's agent. It has no model, and says so.
import { parseArgs } from 'node:util';
import { messageOf } from '../../../../protocol/errors';
import { notify } from './hooks';
import { CTRL_C, CTRL_D, ESCAPE, Keyboard } from './keyboard';
import { scriptFor } from './scripts';
import { bold, dim, red, Turn } from './turn';

const BANNER = `${bold('Scripted agent')} ${dim('· no model, and it runs no commands')}
${dim('Type any prompt, or: ask, fail, watch, hang')}
`;

const { values, positionals } = parseArgs({ options: { model: { type: 'string' } }, allowPositionals: true });
const keyboard = new Keyboard();
let interruption: AbortController | null = null;

async function takeTurn(prompt: string): Promise<void> {
  interruption = new AbortController();
  notify('Prompt', { prompt });
  try {
    const message = await scriptFor(prompt)(new Turn(prompt, keyboard, interruption), values.model);
    console.log(`● ${message}\n`);
    notify('Finish', { message });
  } catch (error) {
    const { aborted } = interruption.signal;
    console.log(aborted ? `\n${dim('Stopped.')}\n` : `${red('✗')} ${messageOf(error)}\n`);
    notify(aborted ? 'Abort' : 'Fail', { message: messageOf(error) });
  }
  interruption = null;
}

// Some scripts never end, so a new prompt interrupts the running one.
keyboard.on('entered', () => interruption?.abort());
keyboard.on('key', (key) => {
  if (interruption && (key === ESCAPE || key === CTRL_C)) interruption.abort();
  else if (key === CTRL_C || key === CTRL_D) {
    console.log();
    notify('Quit');
    process.exit();
  }
});

async function converse(first: string | undefined): Promise<void> {
  console.log(BANNER);
  notify('Start');
  if (first) {
    console.log(`${dim('>')} ${first}\n`);
    await takeTurn(first);
  }
  for (;;) {
    process.stdout.write(`${dim('>')} `);
    const prompt = await keyboard.line();
    console.log('\n');
    await takeTurn(prompt);
  }
}

void converse(positionals[0]);
