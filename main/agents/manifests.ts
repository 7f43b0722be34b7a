// The known kinds of agent. A file in the manifests folder adds one, or overrides fields of one.
import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { CodemuxError, messageOf } from '../../protocol/errors';
import { asDetail } from '../../protocol/text';
import { parseJsonc } from '../system/jsonc';
import { readUtf8 } from '../system/utf8';
import { DEFINITIONS } from './definitions';
import { hasArgument } from './shared/arguments';
import { ACP, identitySchema, MANIFEST_ENGINE, type Manifest, manifestSchema } from './shared/manifest';

const INTERPRETER = /^(node|nodejs|bun|deno|python[\d.]*|(ba|da|z)?sh)$/i;

/** A package's `gemini.js` is Gemini, but somebody's own `agent.js` is not Cursor. */
const programOf = (file: string) =>
  path.basename(file).replace(file.includes('node_modules') ? /\.(exe|cmd|[cm]?js)$/ : /\.(exe|cmd)$/, '');

const namesKind = ({ agent, aliases, herdr_names }: Manifest, name: string) =>
  [agent, ...aliases, ...herdr_names].some((known) => known.toLowerCase() === name);

const namesProcess = ({ command, processes }: Manifest, program: string) =>
  (!!command && programOf(command) === program) ||
  processes.some((name) => (name.endsWith('*') ? program.startsWith(name.slice(0, -1)) : name === program));

/**
 * Whether a command line runs the agent without its interface. An option's value, as in `codex -p review`, is not a
 * subcommand.
 */
export function isHeadless({ headless_args, resume }: Manifest, argv: string[]): boolean {
  return hasArgument(
    argv.filter((_, index) => !resume?.options.includes(argv[index - 1] ?? '')),
    headless_args,
  );
}

export type { Manifest };

let builtIn: readonly Manifest[] | undefined;

export function builtInManifests(): readonly Manifest[] {
  builtIn ??= [...DEFINITIONS.values()].flatMap(({ manifest }) => (manifest ? manifestSchema.parse(manifest) : []));
  return builtIn;
}

function requireKnownProtocol(manifest: Manifest): void {
  const protocols = new Set([...builtInManifests().flatMap(({ chat }) => chat?.protocol ?? []), ACP]);
  z.object({ chat: z.object({ protocol: z.enum([...protocols]) }).optional() }).parse(manifest);
}

export class Manifests {
  readonly problems: string[] = [];
  private manifests = builtInManifests();

  constructor(folder?: string) {
    if (!folder || !existsSync(folder)) return;
    this.attempt(folder, () => {
      const names = readdirSync(folder).filter((name) => name.endsWith('.json'));
      for (const file of names.sort().map((name) => path.join(folder, name))) {
        this.attempt(file, () => this.add(parseJsonc(readUtf8(file))));
      }
    });
  }

  all(): readonly Manifest[] {
    return this.manifests;
  }

  find(name: string): Manifest | undefined {
    return this.manifests.find((manifest) => namesKind(manifest, name.toLowerCase()));
  }

  /** As `find`, but throws. The error names the skipped files, since the agent may be in one of them. */
  get(name: string): Manifest {
    const manifest = this.find(name);
    if (manifest) return manifest;
    if (this.problems.length > 0) {
      throw new CodemuxError('not_found', `no manifest that could be read names "${name}". ${this.problems.join(' ')}`);
    }
    const kinds = this.manifests.map(({ agent }) => agent).join(', ');
    throw new CodemuxError('invalid_request', `no agent is called "${name}"; use one of ${kinds}`);
  }

  /** Resolves an alias to its kind. An unknown name is returned unchanged. */
  kindOf(name: string): string {
    return this.find(name)?.agent ?? name;
  }

  /** The agent that a command line starts, directly or through an interpreter. */
  runBy(argv: string[]): Manifest | undefined {
    const [first = '', ...rest] = argv;
    const script = INTERPRETER.test(programOf(first)) ? rest.find((word) => !word.startsWith('-')) : first;
    return this.manifests.find((manifest) => namesProcess(manifest, programOf(script ?? '')));
  }

  private attempt(file: string, read: () => void): void {
    try {
      read();
    } catch (error) {
      const cause = messageOf(error);
      this.problems.push(asDetail(`Skipped ${file}: ${cause}.`));
    }
  }

  private add(content: unknown): void {
    const fields = identitySchema.parse(content);
    if (fields.engine > MANIFEST_ENGINE) throw new Error(`it needs engine ${fields.engine}, so a newer Codemux`);
    const base = this.find(fields.agent);
    const merged = manifestSchema.parse({ ...base, ...fields, agent: base?.agent ?? fields.agent });
    requireKnownProtocol(merged);
    const manifest = { ...merged, events: { ...base?.events, ...merged.events } };
    this.manifests = base
      ? this.manifests.map((known) => (known === base ? manifest : known))
      : [...this.manifests, manifest];
  }
}
