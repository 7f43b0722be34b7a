// An agent starts as it would if the user opened a shell in its folder and typed its name.
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from './harness';
import { Chat } from './harness/chat';
import { needs } from './harness/needs';
import { installSparrow, leaveSession, say } from './sparrow.fixture';
import { installScriptedChat } from './stand-ins';

const FUNCTION = 'sparrow() { echo "account $ACCOUNT"; TOKEN=secret ~/bin/sparrow --model large "$@"; }';

test.beforeEach(({ codemux }) => installSparrow(codemux, { prompt_args: ['--', '{prompt}'] }));

const start = async (codemux, prompt) =>
  (await codemux.call('workspace.create', { path: codemux.project, agent: 'sparrow', prompt })).pane_id;

test('an agent that is only a function is installed, starts, suspends and resumes through it', async ({ codemux }) => {
  codemux.write('.bashrc', `PS1='$ '\ncd /\nPROMPT_COMMAND='export ACCOUNT=\${PWD##*/}'\n${FUNCTION}\n`);
  await codemux.serve();
  expect(await codemux.call('agent.kinds')).toContainEqual(
    expect.objectContaining({ kind: 'sparrow', installed: true }),
  );
  const pane = await start(codemux, `it's $HOME`);
  await codemux.expectText(pane, /account project\nbegan with --model large .*it's \$HOME/);
  await say(codemux, pane, 'prompt');
  await codemux.until(pane, 'working');

  await codemux.cli('keys', pane, 'C-z');
  await codemux.expectText(pane, 'Stopped');
  await codemux.shell(pane, 'fg');
  await say(codemux, pane, 'end');
  await codemux.until(pane, 'review');

  await codemux.reboot();
  await codemux.serve();
  await expect
    .poll(() => codemux.pane(pane))
    .toMatchObject({ process: 'bash', resume: { command: 'sparrow --session s1', omitted: [] } });
  await codemux.cli('pane', 'resume', pane);
  await codemux.expectText(pane, 'account project\nbegan with --model large --session s1');
});

test('a function that the user called by hand adds its options once on Resume @full', async ({ codemux }) => {
  codemux.write('.bashrc', `PS1='$ '\nexport ACCOUNT=work\n${FUNCTION}\n`);
  await codemux.serve();
  const pane = await leaveSession(codemux, 'sparrow');
  await codemux.serve();
  await expect.poll(() => codemux.pane(pane)).toMatchObject({ process: 'bash', resume: { omitted: [] } });
  await codemux.cli('pane', 'resume', pane);
  await codemux.expectText(pane, 'account work\nbegan with --model large --session s1');
});

test('a function that fails leaves a shell, and says how it ended @full', async ({ codemux }) => {
  codemux.write('.bashrc', `PS1='$ '\nsparrow() { return 3; }\n`);
  await codemux.serve();
  const pane = await start(codemux, 'Hello');
  await expect
    .poll(async () => (await codemux.call('window.attach')).panes[0])
    .toMatchObject({ busy: false, note: 'The command exited with code 3.' });
  await codemux.shell(pane, 'echo $((6 * 7))');
  await codemux.expectText(pane, '42');
  expect(readdirSync(path.join(codemux.codemuxHome, 'shell'))).toEqual([]);
});

test('a chat goes through the function, whatever the start-up file prints or reads', async ({ codemux }) => {
  installScriptedChat(codemux);
  const wrapper = 'scripted() { ACCOUNT=work command scripted "$@"; }';
  codemux.write('.bashrc', `PS1='$ '\n[ -t 0 ] || read\nseq 30\ncd /\n${wrapper}\n`);
  await codemux.serve();
  const chat = await Chat.open(codemux, 'scripted');
  await chat.turn('shell echo "$ACCOUNT $CODEMUX_ROOT $CODEMUX_PORT" >seen');
  expect(readFileSync(path.join(codemux.project, 'seen'), 'utf8').trim().split(' ')).toEqual([
    'work',
    codemux.project,
    expect.stringMatching(/^2\d{3}0$/),
  ]);
});

const START_UP_FILES = {
  'starts tmux': { needs: 'tmux', line: '[ -z "$TMUX" ] && exec tmux -S ~/tmux.sock', shows: 'account bash' },
  'starts fish': { needs: 'fish', line: '[ -z "$BASH_EXECUTION_STRING" ] && exec fish', shows: 'account fish' },
  'starts another program': { line: '[ -t 0 ] && exec cat', shows: 'account bash' },
  exits: { line: '[ -t 0 ] && exit', shows: 'account bash' },
  'asks a question': { line: "[ -t 0 ] && read -p 'Update? '", keys: ['n', 'Enter'], shows: 'account bash' },
};

for (const [does, { line, shows, keys, ...wanted }] of Object.entries(START_UP_FILES)) {
  test(`the prompt reaches the agent when a start-up file ${does} @full`, async ({ codemux }) => {
    if (wanted.needs) needs(wanted.needs);
    codemux.write('.bashrc', `PS1='$ '\nPATH=~/bin:$PATH\n${line}\nACCOUNT=bash\n${FUNCTION}\n`);
    codemux.write('.config/fish/config.fish', 'function sparrow; echo account fish; command sparrow $argv; end');
    codemux.folder('.local/share/fish/generated_completions');
    await codemux.serve();
    const pane = await start(codemux, 'Mend it');
    if (keys) {
      await codemux.expectText(pane, 'Update?');
      expect(await codemux.pane(pane)).toMatchObject({ busy: true });
      await codemux.cli('keys', pane, ...keys);
    }
    await codemux.expectText(pane, new RegExp(`${shows}\nbegan with .*Mend it`));
    await say(codemux, pane, 'prompt');
    await codemux.until(pane, 'working');
    expect(await codemux.pane(pane)).toMatchObject({ cwd: codemux.project });
  });
}

for (const [shell, file, hook] of [
  ['bash', '.bashrc', 'eval "$(direnv hook bash)"'],
  ['zsh', '.zshrc', 'eval "$(direnv hook zsh)"'],
  ['fish', '.config/fish/config.fish', 'direnv hook fish | source'],
]) {
  test(`${shell} starts an agent that only direnv puts on the PATH @full`, async ({ codemux }) => {
    needs(shell, 'direnv');
    codemux.write('.bashrc', '');
    codemux.write(file, `${hook}\n`);
    codemux.folder('.local/share/fish/generated_completions');
    codemux.write('.config/direnv/direnv.toml', `[whitelist]\nprefix = ["${codemux.project}"]\n`);
    codemux.write('code/project/.envrc', 'PATH_add ~/bin\nexport DATABASE_URL=postgres://me:secret@localhost\n');
    codemux.write('.codemux/settings.json', JSON.stringify({ shell }));
    await codemux.serve();
    const pane = await start(codemux, 'Mend it');
    await codemux.expectText(pane, /began with .*Mend it/);
    for (const event of ['prompt', 'end']) await say(codemux, pane, event);
    await codemux.until(pane, 'review');
    await codemux.reboot();
    await codemux.serve();
    await expect.poll(() => codemux.pane(pane)).toMatchObject({ process: shell });
    await codemux.cli('pane', 'resume', pane);
    await codemux.expectText(pane, 'began with --session s1');
  });
}
