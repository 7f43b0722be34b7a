// The grammars for syntax highlighting. They are large, so no module that loads at start-up imports this file.
import { refractor } from 'refractor';
import dart from 'refractor/dart';
import docker from 'refractor/docker';
import elixir from 'refractor/elixir';
import graphql from 'refractor/graphql';
import hcl from 'refractor/hcl';
import nix from 'refractor/nix';
import powershell from 'refractor/powershell';
import protobuf from 'refractor/protobuf';
import scala from 'refractor/scala';
import toml from 'refractor/toml';
import tsx from 'refractor/tsx';
import zig from 'refractor/zig';

for (const grammar of [dart, docker, elixir, graphql, hcl, nix, powershell, protobuf, scala, toml, tsx, zig]) {
  refractor.register(grammar);
}
// The grammars already know most other file extensions.
refractor.alias({
  bash: ['zsh'],
  c: ['h'],
  cpp: ['cc', 'cxx', 'hpp'],
  elixir: ['ex', 'exs'],
  hcl: ['tf'],
  javascript: ['mjs', 'cjs'],
  json: ['jsonc', 'jsonl'],
  markup: ['vue', 'svelte'],
  powershell: ['ps1'],
  protobuf: ['proto'],
  rust: ['rs'],
  typescript: ['mts', 'cts'],
});
const LANGUAGES = new Set(refractor.listLanguages());

/** A longer block is not highlighted: it is probably generated, and a grammar could freeze the window on it. */
export const MAX_BLOCK_CHARS = 30_000;

/** The language for a file's extension, or for a name such as `Dockerfile` or `python`. */
export function languageOf(path: string): string {
  const ending = path.toLowerCase().split(/[./]/).at(-1) ?? '';
  return LANGUAGES.has(ending) ? ending : 'plain';
}

export { refractor };
