// Computes shell completions from commander's tree of commands.
import type { Argument, Command, Option } from 'commander';
import { codemuxHome, homePaths } from '../main/system/home';
import { BUS_STATE, STATUSES } from '../protocol/status';
import { call } from './call';

type Suggestion = [value: string, description?: string];

const plain = (values: readonly string[]): Suggestion[] => values.map((value) => [value]);

/**
 * The panes to suggest as a target. A name or a kind that several panes share is left out, because the command would
 * refuse it.
 */
async function targets(): Promise<Suggestion[]> {
  const panes = await call('pane.list', {});
  const aliases = panes.flatMap(({ pane_id, name, agent }) =>
    [...new Set([name, agent])].flatMap((alias) => (alias ? { alias, pane_id } : [])),
  );
  const isUnique = (word: string) =>
    aliases.filter(({ alias }) => alias.toLowerCase() === word.toLowerCase()).length === 1;
  return [
    ...panes.map(
      (pane): Suggestion => [pane.pane_id, `${pane.name ?? pane.agent ?? pane.process ?? ''} ${pane.status}`],
    ),
    ...aliases.filter(({ alias }) => isUnique(alias)).map(({ alias, pane_id }): Suggestion => [alias, pane_id]),
  ];
}

async function workspaces(): Promise<Suggestion[]> {
  return (await call('workspace.list', {})).map(({ workspace_id, name, project }) => [workspace_id, name ?? project]);
}

async function kinds({ forChat = false } = {}): Promise<Suggestion[]> {
  const { Manifests } = await import('../main/app/headless');
  const manifests = new Manifests(homePaths(codemuxHome()).manifests).all();
  return manifests.filter(({ chat }) => chat || !forChat).map(({ agent, label }) => [agent, label]);
}

async function questions(): Promise<Suggestion[]> {
  return (await call('question.list', {})).map(({ id, text }) => [id, text]);
}

async function choicesOf([question]: string[]): Promise<Suggestion[]> {
  const asked = (await call('question.list', {})).find(({ id }) => id === question);
  return asked?.choices.map(({ id, label }) => [id, label]) ?? [];
}

async function notices(): Promise<Suggestion[]> {
  const open = await call('inbox.list', { unresolved: true });
  return open.filter(({ kind }) => kind === 'notice').map(({ id, text }) => [id, text]);
}

/** Completions by the name of the argument, the option or the option's value. Each function gets the earlier arguments. */
const VALUES: Record<string, (given: string[]) => Suggestion[] | Promise<Suggestion[]>> = {
  target: targets,
  pane: targets,
  workspace: workspaces,
  agent: () => kinds(),
  chat: () => kinds({ forChat: true }),
  question: questions,
  answer: choicesOf,
  notice: notices,
  statuses: () => plain(STATUSES),
  state: () => plain([...Object.values(BUS_STATE), 'gone']),
};

async function valuesOf(slot: Argument | Option | undefined, given: string[]): Promise<Suggestion[]> {
  if (!slot) return [];
  if (slot.argChoices) return plain(slot.argChoices);
  const valueName = 'flags' in slot ? slot.flags.match(/<(\w+)>/)?.[1] : undefined;
  const values = VALUES[slot.name()] ?? VALUES[valueName ?? ''];
  // With the app closed there are simply no targets.
  return Promise.resolve(values?.(given) ?? []).catch(() => []);
}

/** Finds the subcommand, the arguments and any option that awaits a value, from the words that are already complete. */
function follow(program: Command, words: string[]) {
  let command = program;
  const given: string[] = [];
  let awaitingValue: Option | undefined;
  let takesOptions = true;
  for (const word of words) {
    const child =
      given.length === 0 && command.commands.find((each) => [each.name(), ...each.aliases()].includes(word));
    if (awaitingValue) awaitingValue = undefined;
    else if (takesOptions && word === '--') takesOptions = false;
    else if (takesOptions && /^-./.test(word))
      awaitingValue = command.options.find((o) => o.required && o.long === word);
    else if (child) command = child;
    else given.push(word);
  }
  return { command, given, awaitingValue, takesOptions };
}

async function candidates(program: Command, words: string[], typed: string): Promise<Suggestion[]> {
  const { command, given, awaitingValue, takesOptions } = follow(program, words);
  const help = command.createHelp();
  if (awaitingValue) return valuesOf(awaitingValue, given);
  if (takesOptions && typed.startsWith('-')) {
    return help.visibleOptions(command).map(({ long = '', description }) => [long, description]);
  }
  if (given.length === 0 && command.commands.length > 0) {
    return help.visibleCommands(command).map((child) => [child.name(), child.description()]);
  }
  return valuesOf(command.registeredArguments[given.length], given);
}

/** The last of `words` is the one being typed, and may be empty. */
export async function suggest(program: Command, words: string[]): Promise<Suggestion[]> {
  const typed = words.at(-1) ?? '';
  return (await candidates(program, words.slice(0, -1), typed)).filter(([value]) => value.startsWith(typed));
}
