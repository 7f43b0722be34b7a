// What it takes to continue an agent's session: its folder and options, but never its prompt or a secret.
import path from 'node:path';
import * as z from 'zod';
import type { Manifest } from '../agents/manifests';

export const resumableSchema = z.object({
  agent: z.string(),
  session: z.string(),
  title: z.string().optional(),
  command: z.array(z.string()).min(1),
  cwd: z.string(),
  env: z.record(z.string(), z.string()),
});
export type Resumable = z.infer<typeof resumableSchema>;

type Recipe = NonNullable<Manifest['resume']>;

/** A switch such as `DEBUG=1` can hold no secret, whatever its name. */
const SWITCH = /^(0|1|true|false)$/;
const SET_BY_SHELLS = ['SHLVL'];
/** Inline JSON may hold keys, whereas a path to the same settings does not. */
const isInline = (value: string) => /^\s*[{[]/.test(value);

function repeatedOptions(args: string[], { flags, options, lists }: Recipe): string[] {
  const words = args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
  return words.flatMap((word, index) => {
    if (flags.includes(word)) return [word];
    const [, name = word, attached] = word.match(/^(-[^=]+)=(.*)$/s) ?? [];
    if (!options.includes(name) && !lists.includes(name)) return [];
    if (attached !== undefined) return isInline(attached) ? [] : [word];
    const rest = words.slice(index + 1);
    const listEnd = rest.findIndex((value) => value.startsWith('-'));
    const given = options.includes(name) ? rest.slice(0, 1) : rest.slice(0, listEnd === -1 ? undefined : listEnd);
    const values = given.filter((value) => !isInline(value));
    return values.length > 0 ? [name, ...values] : [];
  });
}

export function resumableFrom(
  manifest: Manifest,
  session: string,
  launched: { argv: string[]; cwd: string; env: Record<string, string>; loginEnv: Record<string, string> },
): Resumable | null {
  const { agent, command = agent, resume } = manifest;
  // The id goes on a command line, where it must not pass for an option.
  if (!resume || !/^\w[\w.:-]*$/.test(session)) return null;
  const program = launched.argv.slice(0, 2).find((word) => path.basename(word) === command) ?? command;
  const isKept = ([name, value]: [string, string]) =>
    value !== launched.loginEnv[name] &&
    (resume.env.includes(name) || (SWITCH.test(value) && !SET_BY_SHELLS.includes(name)));
  return {
    agent,
    session,
    command: [
      program,
      ...repeatedOptions(launched.argv.slice(1), resume),
      ...resume.args.map((word) => word.replace('{session}', session)),
    ],
    cwd: launched.cwd,
    env: Object.fromEntries(Object.entries(launched.env).filter(isKept)),
  };
}
