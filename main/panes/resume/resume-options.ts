// Sorts an agent's launch options into those that Resume repeats, and those that it leaves out and lists for the user.
import type { Manifest } from '../../agents/manifests';

export type ResumeRules = NonNullable<Manifest['resume']>;

/** Matches `-x`, `--name` and `--name=value`. A prompt that begins with a dash is unlikely to have this shape. */
const OPTION = /^(--?[A-Za-z][\w.-]*)(?:=(.*))?$/s;
/** One letter with its value attached, as in `-ckey=value`. */
const SHORT_OPTION = /^-[A-Za-z]/;
const BOOLEAN = /^(true|false)$/;

/**
 * False for values that may hold secrets (inline JSON, a URL with a password), and for the pipe behind `<(…)`, which
 * will be gone.
 */
const canStore = (value: string) => !/^\s*[{[]|^\/(dev|proc\/self)\/fd\/|:\/\/[^/]*@/.test(value);

/** An option's name without its value, which may be a secret. */
export function nameOf(word: string): string | undefined {
  const name = word.match(OPTION)?.[1];
  return name && (name.startsWith('--') || name.length <= 4) ? name : word.match(SHORT_OPTION)?.[0];
}

interface Option {
  name: string;
  /** The option with its values, as it was given. */
  words: string[];
  /** Those of `words` that Resume can repeat. */
  repeated: string[];
}

/** The option that `words` begin with. Undefined for a prompt, a subcommand, or the value of an unknown option. */
function readOption([word = '', ...rest]: string[], { flags, options, lists }: ResumeRules): Option | undefined {
  const [, name = '', attached] = word.match(OPTION) ?? [];
  const option = (words: string[], repeated: string[]) => ({ name, words, repeated });
  if (flags.includes(name)) {
    if (attached !== undefined) return option([word], BOOLEAN.test(attached) ? [word] : []);
    // Some agents read `--yolo false` as one option, and others as a flag and a prompt.
    return option([word], rest[0] === 'false' ? [] : [word]);
  }
  if (!options.includes(name) && !lists.includes(name)) {
    const unknown = nameOf(word);
    return unknown ? { name: unknown, words: [word], repeated: [] } : undefined;
  }
  if (attached !== undefined) return option([word], canStore(attached) ? [word] : []);
  const listEnd = rest.findIndex((value) => value.startsWith('-'));
  const values = options.includes(name) ? rest.slice(0, 1) : rest.slice(0, listEnd === -1 ? undefined : listEnd);
  const stored = values.filter(canStore);
  return option([word, ...values], stored.length > 0 ? [word, ...stored] : []);
}

/** `isSplit` means that the command line was split at spaces, so one argument may have become several words. */
export function sortOptions(
  args: string[],
  rules: ResumeRules,
  isSplit: boolean,
): { repeated: string[]; omitted: string[] } {
  const words = args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
  const skips = [...rules.skips, ...rules.args.map(nameOf)];
  const repeated: string[] = [];
  const omitted = new Set<string>();
  // After free text that was split, a word that looks like an option may be a part of that text.
  let isCertain = true;
  for (let index = 0; index < words.length; ) {
    const option = readOption(words.slice(index), rules);
    index += option?.words.length ?? 1;
    if (isSplit && (!option || isDoubtful(option, words[index]))) isCertain = false;
    if (!option || skips.includes(option.name)) continue;
    if (isCertain) repeated.push(...option.repeated);
    if (!isCertain || option.repeated.length < option.words.length) omitted.add(option.name);
  }
  return { repeated, omitted: [...omitted] };
}

/** Takes the first use of an option, with its values, out of these arguments. */
export function withoutOption(args: string[], name: string, rules: ResumeRules): { removed: string[]; rest: string[] } {
  const at = args.findIndex((word) => nameOf(word) === name);
  const removed = at === -1 ? [] : (readOption(args.slice(at), rules)?.words ?? []);
  return { removed, rest: args.filter((_, index) => index < at || index >= at + removed.length) };
}

/** Whether a value could be one part of an argument with spaces, or an empty one could have been lost. */
function isDoubtful({ words }: Option, next: string | undefined): boolean {
  const [word = '', value] = words;
  const hasValue = value !== undefined || word.includes('=');
  return words.length > 2 || !!value?.startsWith('-') || (hasValue && next !== undefined && !next.startsWith('-'));
}
