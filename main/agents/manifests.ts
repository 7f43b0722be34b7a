// What varies by agent and is only data. A file in the manifests folder adds a kind, or overrides fields of one.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import claude from '../../hooks/manifests/claude.json';
import codex from '../../hooks/manifests/codex.json';
import copilot from '../../hooks/manifests/copilot.json';
import cursor from '../../hooks/manifests/cursor.json';
import gemini from '../../hooks/manifests/gemini.json';
import hermes from '../../hooks/manifests/hermes.json';
import kilo from '../../hooks/manifests/kilo.json';
import muse from '../../hooks/manifests/muse.json';
import opencode from '../../hooks/manifests/opencode.json';
import pi from '../../hooks/manifests/pi.json';
import { messageOf } from '../../protocol/errors';
import { firstIssue, parseJsonc } from '../system/jsonc';

const ENGINE = 1;
const words = z.array(z.string());
const kind = z
  .string()
  .trim()
  .toLowerCase()
  .regex(/^[a-z][\w.-]{0,31}$/, 'must be one word of at most 32 letters, digits or ._-');
const identity = z.looseObject({ engine: z.int().min(1), agent: kind }, 'the file must hold one object');

const manifestSchema = z.object({
  ...identity.shape,
  label: z.string().optional(),
  /** The executable, which is also how its process is recognised. */
  command: z.string().min(1).optional(),
  aliases: z.array(kind).default([]),
  /** Seconds. */
  working_ttl: z.number().positive().optional(),
  /** Arguments that give a first `{prompt}`. */
  prompt_args: words.optional(),
  resume: z
    .object({
      /** Arguments that continue a `{session}`. */
      args: words,
      /** The launch options to repeat: those with no value, with one, and with several. */
      flags: words.default([]),
      options: words.default([]),
      lists: words.default([]),
      /** Variables that are safe to store. */
      env: words.default([]),
    })
    .optional(),
});
export type Manifest = z.infer<typeof manifestSchema>;

const programOf = (file: string) => path.basename(file).replace(/\.(exe|cmd|[cm]?js)$/, '');
const namesKind = (manifest: Manifest, name: string) => manifest.agent === name || manifest.aliases.includes(name);

export class Manifests {
  readonly problems: string[] = [];
  private manifests = [claude, codex, gemini, opencode, pi, copilot, cursor, kilo, muse, hermes].map((builtIn) =>
    manifestSchema.parse(builtIn),
  );

  constructor(folder?: string) {
    if (!folder || !existsSync(folder)) return;
    this.attempt(folder, () => {
      const names = readdirSync(folder).filter((name) => name.endsWith('.json'));
      for (const file of names.sort().map((name) => path.join(folder, name))) {
        this.attempt(file, () => this.add(parseJsonc(readFileSync(file, 'utf8'))));
      }
    });
  }

  all(): readonly Manifest[] {
    return this.manifests;
  }

  find(name: string): Manifest | undefined {
    return this.manifests.find((manifest) => namesKind(manifest, name.toLowerCase()));
  }

  /** The agent that a command line starts, directly or through an interpreter. */
  runBy(argv: string[]): Manifest | undefined {
    const programs = argv.slice(0, 2).map(programOf);
    return this.manifests.find(({ command }) => command && programs.includes(programOf(command)));
  }

  private attempt(file: string, read: () => void): void {
    try {
      read();
    } catch (error) {
      this.problems.push(`Skipped ${file}: ${error instanceof z.ZodError ? firstIssue(error) : messageOf(error)}.`);
    }
  }

  private add(content: unknown): void {
    const fields = identity.parse(content);
    if (fields.engine > ENGINE) throw new Error(`it needs engine ${fields.engine}, so a newer Codemux`);
    const base = this.find(fields.agent);
    const manifest = manifestSchema.parse({ ...base, ...fields, agent: base?.agent ?? fields.agent });
    this.manifests = base
      ? this.manifests.map((known) => (known === base ? manifest : known))
      : [...this.manifests, manifest];
  }
}
