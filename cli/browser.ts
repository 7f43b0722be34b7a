// `codemux browser`, which reads and drives the browser that a workspace's user and agents share.
import path from 'node:path';
import { Argument, type Command } from 'commander';
import type { Viewport } from '../protocol/browser';
import { HANDLE } from '../protocol/browser-handle';
import { CodemuxError } from '../protocol/errors';
import { MAX_VIEWPORT_PX } from '../protocol/limits';
import type { Method, Params, Result } from '../protocol/methods';
import { secondsAsMs, wholeNumber } from './arguments';
import * as wording from './browser-wording';
import { call } from './call';
import { JSON_OPTION, type JsonOption, present } from './output';
import { savePicture } from './save-picture';
import { namedWorkspace } from './workspace-argument';

interface Options extends JsonOption {
  workspace?: string;
  timeout?: number;
}

const REF = ['<ref>', 'a handle from the snapshot, such as e3, or a CSS selector'] as const;

const callFor = <M extends Method>({ workspace, timeout }: Options, method: M, params: Params<M>) =>
  call(method, { ...params, ...namedWorkspace(workspace), timeout_ms: timeout });

async function run<M extends Method>(
  options: Options,
  method: M,
  params: Params<M>,
  word: (result: Result<M>) => string,
) {
  const result = await callFor(options, method, params);
  present(options, result, word(result));
}

async function screenshot(name: string, options: Options & { full?: boolean }): Promise<void> {
  const file = path.resolve(name);
  const format = /\.jpe?g$/i.test(file) ? 'jpeg' : 'png';
  const { data } = await callFor(options, 'browser.screenshot', { format, full: options.full });
  // The command writes the file, and not the app, so that a sandbox's rules for files apply.
  savePicture(file, data);
  present(options, { path: file }, file);
}

function wait(what: string | undefined, options: Options & Params<'browser.wait'>): Promise<void> {
  const isHandle = HANDLE.test(what ?? '');
  if (what !== undefined && (isHandle ? options.ref : options.text) !== undefined)
    throw new CodemuxError('invalid_request', `give "${what}" or ${isHandle ? '--ref' : '--text'}, and not both`);
  const { text = isHandle ? undefined : what, ref = isHandle ? what : undefined, url, gone } = options;
  return run(options, 'browser.wait', { text, ref, url, gone }, wording.pageText);
}

function sizeOf(words: string[]): Viewport | null | undefined {
  if (words.length === 0) return undefined;
  const text = words.join('x');
  if (text === 'fit') return null;
  const [width, height] = /^(\d+)[x×](\d+)$/i.exec(text)?.slice(1).map(Number) ?? [];
  if (width && height && Math.max(width, height) <= MAX_VIEWPORT_PX) return { width, height };
  throw new CodemuxError(
    'invalid_request',
    `give a size such as 390x844, with sides from 1 to ${MAX_VIEWPORT_PX}, or fit`,
  );
}

export function addBrowserCommands(program: Command): void {
  const browser = program.command('browser').description("read and drive the workspace's browser");
  const command = (name: string, description: string) =>
    browser
      .command(name)
      .description(description)
      .option('--workspace <workspace>', "its id, such as w1 (default: this pane's, or this folder's)")
      .option(...JSON_OPTION);
  const timed = (name: string, description: string, seconds = 10) =>
    command(name, description).option('--timeout <seconds>', `then exit 3 (default: ${seconds})`, secondsAsMs);

  timed('open', 'go to an address, and wait for it to load', 30)
    .argument('<url>', 'http or https; localhost:3000 will do')
    .action((url: string, options: Options) => run(options, 'browser.open', { url }, wording.pageText));
  timed('snapshot', 'print the accessibility tree, with a handle for each element').action((options: Options) =>
    run(options, 'browser.snapshot', {}, wording.snapshotText),
  );
  timed('click', 'click an element')
    .argument(...REF)
    .action((ref: string, options: Options) => run(options, 'browser.click', { ref }, wording.pageText));
  timed('fill', "replace a field's text")
    .argument(...REF)
    .argument('<text>', 'put -- before text that begins with a dash')
    .action((ref: string, text: string, options: Options) =>
      run(options, 'browser.fill', { ref, text }, wording.pageText),
    );
  timed('select', 'choose in a select menu')
    .argument(...REF)
    .argument('<option...>', 'its value or its label')
    .action((ref: string, chosen: string[], options: Options) =>
      run(options, 'browser.select', { ref, options: chosen }, wording.pageText),
    );
  timed('press', 'press a key in the element that has the focus')
    .argument('<key>', 'such as Enter, ArrowDown or Control+a')
    .action((key: string, options: Options) => run(options, 'browser.press', { key }, wording.pageText));
  timed('wait', 'wait for text, an element or an address; by default, for the page to load', 30)
    .argument('[what]', 'text that the page should show, or a handle; a CSS selector needs --ref')
    .option('--text <text>', 'text, also if it looks like a handle')
    .option('--ref <ref>', `an element: ${REF[1]}`)
    .option('--url <part>', 'a part of the address that it should have')
    .option('--gone', 'wait until the text or the element is no longer shown')
    .action(wait);
  timed('screenshot', 'save a picture of the page')
    .argument('<file>', 'a PNG, or a JPEG if it ends in .jpg')
    .option('--full', 'the whole page, and not only what is in view')
    .action(screenshot);
  command('console', 'print what the page has logged')
    .option('--errors', 'only the errors')
    .action((options: Options & { errors?: boolean }) =>
      run(options, 'browser.console', { errors: options.errors }, wording.consoleText),
    );
  command('network', "list the page's requests")
    .option('--failed', 'only those that failed, or have a status from 400 up')
    .action((options: Options & { failed?: boolean }) =>
      run(options, 'browser.network', { failed: options.failed }, wording.networkText),
    );
  timed('eval', 'run JavaScript in the page, and print its result')
    .argument('<script>', 'it may use await')
    .action((script: string, options: Options) => run(options, 'browser.eval', { script }, wording.valueText));
  command('viewport', "print or set the page's size")
    .argument('[size...]', 'such as 390x844, or fit to fill the pane')
    .action((words: string[], options: Options) =>
      run(options, 'browser.viewport', { size: sizeOf(words) }, wording.viewportText),
    );
  command('dialog', "answer the page's alert, confirm, prompt or login")
    .addArgument(new Argument('<answer>').choices(['accept', 'dismiss']))
    .argument('[text]', 'the answer to a prompt, or USER:PASSWORD for a login')
    .action((answer: string, text: string | undefined, options: Options) =>
      run(options, 'browser.dialog', { accept: answer === 'accept', text }, wording.pageText),
    );
  command('tabs', 'list the page tabs')
    .argument('[number]', 'bring this one to the front', wholeNumber(1))
    .action((select: number | undefined, options: Options) =>
      run(options, 'browser.tabs', { select }, wording.tabsText),
    );
  command('close', 'close the page tabs and end the process; logins stay').action((options: Options) =>
    run(options, 'browser.close', {}, () => ''),
  );
  command('status', 'say whether it is open, live and detached').action((options: Options) =>
    run(options, 'browser.status', {}, wording.statusText),
  );
  command('endpoint', 'print the secret address at which CDP tools attach').action((options: Options) =>
    run(options, 'browser.endpoint', {}, ({ url }) => url),
  );
}
