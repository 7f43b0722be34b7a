// Translates between a terminal's launch options and a chat's model and mode, and lists what has no counterpart.
import path from 'node:path';
import type { Manifest } from '../../agents/manifests';
import type { Choice } from '../../agents/shared/chat/driver';
import { omissionsOf, type Resumable } from '../../panes/resume/resumable';
import { nameOf } from '../../panes/resume/resume-options';

/** Each option's name with its values, whether they were attached or not. */
function optionsIn(args: string[]): Map<string, string> {
  const options = new Map<string, string>();
  let last: string | undefined;
  for (const word of args) {
    const name = nameOf(word);
    last = name ?? last;
    if (last) options.set(last, name ? word.slice(name.length).replace(/^=/, '') : options.get(last) + word);
  }
  return options;
}

/** A shell's start-up files may repeat or reorder the folders of a list such as PATH. */
const isCoveredBy = (value: string, other = '') =>
  value.split(path.delimiter).every((part) => other.split(path.delimiter).includes(part));

/** `chatEnv` has the variables that the chat's agent will get. `laterMode` is one that the agent has recorded since. */
export function choiceOfLaunch(
  manifest: Manifest,
  resumable: Resumable,
  chatEnv: Record<string, string>,
  laterMode?: string | null,
): { choice: Choice; left: string[] } {
  const options = optionsIn(resumable.command.slice(1, -(manifest.resume?.args.length ?? 0) || undefined));
  const [modelOption = ''] = optionsIn(manifest.model?.args ?? []).keys();
  const model = options.get(modelOption);
  const mode = manifest.modes.find(
    ({ chat, args }) => chat && [...optionsIn(args)].every(([name, value]) => options.get(name) === value),
  );
  for (const name of [modelOption, ...optionsIn(mode?.args ?? []).keys()]) options.delete(name);
  const variables = Object.entries(resumable.env).flatMap(([name, value]) =>
    isCoveredBy(value, chatEnv[name]) ? [] : `the variable ${name}`,
  );
  const isTerminalOnly = manifest.modes.some(({ chat, args }) => !chat && !!laterMode && args.includes(laterMode));
  const lostMode = isTerminalOnly ? [`the mode ${laterMode}`] : [];
  return {
    choice: { model, mode: (!isTerminalOnly && laterMode) || mode?.chat },
    left: [...options.keys(), ...lostMode, ...variables, ...omissionsOf(resumable)],
  };
}

/** `isRemoved` says whether the installed agent lacks the options that go in this version. */
export function optionsOfChoice(
  manifest: Manifest,
  { model, mode, effort }: Record<keyof Choice, string | null>,
  isRemoved: (version: string | undefined) => boolean,
): { args: string[]; left: string[] } {
  const usable = (option?: { args: string[]; removed_in?: string }) =>
    option && !isRemoved(option.removed_in) ? option.args : null;
  const modelArgs = model ? usable(manifest.model)?.map((word) => word.replace('{model}', () => model)) : [];
  const modeArgs = mode ? usable(manifest.modes.find(({ chat }) => chat === mode)) : [];
  const left = [!modelArgs && `the model ${model}`, !modeArgs && `the mode ${mode}`, effort && `the effort ${effort}`];
  return { args: [...(modelArgs ?? []), ...(modeArgs ?? [])], left: left.filter((one) => typeof one === 'string') };
}
