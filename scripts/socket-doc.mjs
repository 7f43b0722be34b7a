// Rewrites the reference at the end of docs/socket.md from protocol/. Run: node scripts/socket-doc.mjs
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { runnerImport } from 'vite';
import * as z from 'zod';
import { readDeclarations } from './socket-doc/declarations.mjs';
import { describeFields } from './socket-doc/schemas.mjs';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const PROTOCOL = path.join(ROOT, 'protocol');
export const PAGE = path.join(ROOT, 'docs/socket.md');
const MARKER = '<!-- The rest is written by `node scripts/socket-doc.mjs`. -->';

/** @typedef {import('./socket-doc/declarations.mjs').Member} Member */

/** @param {string} head @param {Member} member */
const item = (head, { type, comment }) => `- ${head}${type && ` → \`${type}\``}${comment && `. ${comment}`}`;
/** @param {string} title @param {string[]} lines */
const section = (title, lines) => `## ${title}\n\n${lines.join('\n')}`;
/** @param {string} file */
const load = async (file) => (await runnerImport(path.join(PROTOCOL, file), { configFile: false })).module;

export async function renderPage() {
  const files = readdirSync(PROTOCOL).filter((name) => /^[\w-]+\.ts$/.test(name));
  const { methods: written, types } = readDeclarations(PROTOCOL, files.sort());
  const { methods } = /** @type {typeof import('../protocol/methods')} */ (await load('methods.ts'));
  const { herdrMethods } = /** @type {typeof import('../protocol/herdr')} */ (await load('herdr.ts'));

  /** @param {boolean} ofHerdr */
  const methodLines = (ofHerdr) =>
    Object.entries(methods)
      .filter(([name]) => name in herdrMethods === ofHerdr)
      .map(([name, { params }]) => {
        const member = written.get(name);
        if (!member) throw new Error(`${name} is not defined with \`action\` or \`returning\``);
        const fields = describeFields(z.toJSONSchema(params, { io: 'input', unrepresentable: 'any' }));
        return item(`**${name}**${fields && ` \`${fields}\``}`, member);
      });
  /** @param {string[]} names */
  const memberLines = (...names) =>
    names.flatMap((name) => types.get(name)?.members ?? []).map((member) => item(`**${member.name}**`, member));

  const reference = [
    section("herdr's methods", methodLines(true)),
    section('The agent record', memberLines('PaneStatusRecord', 'AgentRecord')),
    section("herdr's lifecycle events", memberLines('Lifecycle')),
    section("Codemux's methods", methodLines(false)),
    section("Codemux's events", memberLines('Events')),
  ].join('\n\n');
  const named = [...types].filter(([name]) => new RegExp(`→ \`[^\`]*\\b${name}\\b`).test(reference));
  const homes = files.flatMap((file) => {
    const names = named.filter(([, type]) => type.file === file).map(([name]) => `\`${name}\``);
    return names.length > 0 ? `- [protocol/${file}](../protocol/${file}): ${names.join(', ')}` : [];
  });
  const [prose] = readFileSync(PAGE, 'utf8').split(MARKER);
  return `${prose}${MARKER}\n\n${reference}\n\n${section('Where the types are', homes)}\n`;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) writeFileSync(PAGE, await renderPage());
