import { type ChangeData, type HunkData, type HunkTokens, tokenize } from 'react-diff-view';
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
import { markWords } from './edits';
import { numberOf } from './patch';

for (const grammar of [dart, docker, elixir, graphql, hcl, nix, powershell, protobuf, scala, toml, tsx, zig]) {
  refractor.register(grammar);
}
// The grammars already answer to most other endings.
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

/** Beyond this a block is generated code, on which a grammar could hold up the window. */
const MAX_BLOCK_CHARS = 30_000;

/** From a file's ending, or a name such as `Dockerfile`. */
export function languageOf(path: string): string {
  const ending = path.toLowerCase().split(/[./]/).at(-1) ?? '';
  return LANGUAGES.has(ending) ? ending : 'plain';
}

/** Colours one block. Its lines are counted from 1 meanwhile, as the work grows with the highest number. */
export function highlight(hunk: HunkData, language: string): HunkTokens | null {
  if (hunk.changes.reduce((chars, { content }) => chars + content.length, 0) > MAX_BLOCK_CHARS) return null;
  let [before, after] = [0, 0];
  const changes = hunk.changes.map((line): ChangeData => {
    if (line.type === 'normal') return { ...line, oldLineNumber: ++before, newLineNumber: ++after };
    return { ...line, lineNumber: line.type === 'delete' ? ++before : ++after };
  });
  const found = tokenize([{ ...hunk, changes }], {
    highlight: true,
    // The viewer expects a list of nodes, as older refractors gave.
    refractor: { highlight: (text: string) => refractor.highlight(text, language).children } as never,
    language,
    enhancers: [markWords(changes)],
  });

  const tokens: HunkTokens = { old: [], new: [] };
  for (const [index, line] of hunk.changes.entries()) {
    const side = line.type === 'delete' ? 'old' : 'new';
    tokens[side][numberOf(line) - 1] = found[side][numberOf(changes[index] ?? line) - 1] ?? [];
  }
  return tokens;
}
