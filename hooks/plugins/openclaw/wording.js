// What the chat reads, as Markdown. Whatever comes from an agent or a terminal goes in code, where it stays text.
/** @import { Agent, News, Watch } from './types' */

/** With a tail's 3,000 characters, a prompt and a detail of this length still fit one Telegram message. */
const MAX_QUOTE = 300;
const MAX_TITLE = 60;
/** Looks like a backtick, but cannot close a code span. */
const HARMLESS_BACKTICK = '\u02cb';

const LABELS = {
  permission: 'needs input',
  error: 'failed',
  unknown: 'unknown',
  working: 'working',
  monitoring: 'monitoring',
  review: 'done',
  idle: 'idle',
};

export const USAGE = `\`/codemux list\` every agent
\`/codemux TARGET: PROMPT\` prompt one, and hear how it goes
\`/codemux PROMPT\` the same, when only one runs
\`/codemux answer [ID CHOICE]\` see the questions, or answer one
\`/codemux status [TARGET]\` one agent, or this chat's watches
\`/codemux read [TARGET] [LINES]\` its last lines
\`/codemux watch [TARGET]\` hear when it finishes or needs input
\`/codemux unwatch [TARGET]\` stop that; without a target, for all

A target is a pane's id, such as \`w1:p1\`, its name, or a kind of agent.`;

/** One line, cut visibly. @param {string} text */
export function shorten(text, limit = MAX_QUOTE) {
  const line = text.replace(/[\s\p{Cc}]+/gu, ' ').trim();
  return line.length > limit ? `${line.slice(0, limit - 1).replace(/\p{Cs}$/u, '')}…` : line;
}

/** @param {string} text */
export const quote = (text, limit = MAX_QUOTE) => `\`${shorten(text, limit).replaceAll('`', HARMLESS_BACKTICK)}\``;

/** @param {string} tail */
export const fenced = (tail) =>
  `\`\`\`\n${tail.replace(/`{3,}/g, (run) => HARMLESS_BACKTICK.repeat(run.length))}\n\`\`\``;

/** @param {unknown[]} parts Those that are no text are left out. */
export const lines = (parts) => parts.filter(Boolean).join('\n');

/** A program may give itself any name. @param {string} paneId @param {string} [kind] */
export const nameOf = (paneId, kind) =>
  kind ? `${paneId} (${/^[a-z][a-z\d-]*$/.test(kind) ? kind : quote(kind, MAX_TITLE)})` : paneId;

/** @param {Agent} agent */
export function agentText({ pane_id, agent, status, unseen, name, title, detail, last_turn }) {
  const label = name ?? title;
  const hidesResult = unseen && status === 'monitoring';
  const heading = `**${nameOf(pane_id, agent)}: ${hidesResult ? 'done, and monitoring' : (LABELS[status] ?? 'unknown')}**`;
  const texts = [hidesResult && last_turn?.text, detail].map((text) => text && quote(text));
  return lines([label ? `${heading} ${quote(label, MAX_TITLE)}` : heading, ...texts]);
}

/** @param {Watch} watch @param {News} news @param {string | null} shown The pane's question, or its tail. */
export const newsText = ({ paneId, agent, prompt }, { verb, detail, condition }, shown) =>
  lines([
    `**${nameOf(paneId, agent)} ${verb}.**${condition ? ' Still watching.' : ''}`,
    detail && quote(detail),
    prompt && `Prompt: ${quote(prompt)}`,
    shown,
  ]);

/** @param {Watch} watch */
export const expiryText = ({ paneId, agent }) =>
  `The watch on ${nameOf(paneId, agent)} has expired. \`/codemux watch ${paneId}\` starts another.`;

/** @param {Watch} watch */
export const watchText = ({ paneId, agent, prompt, expiresAt }) =>
  lines([
    `Watching ${nameOf(paneId, agent)} for another ${Math.ceil((expiresAt - Date.now()) / 60_000)} min.`,
    prompt && `Prompt: ${quote(prompt)}`,
  ]);
