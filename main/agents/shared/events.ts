// Turns a hook into signals by the rules in the agent's manifest.
import { asDetail, asTitle } from '../../../protocol/text';
import { HELD, MAIN, type Question, type Signal } from '../../status/signal';
import { shortPath } from '../../system/short-path';
import type { Hook } from './adapter';
import { causeOf } from './cause';
import { lastWordsOf } from './last-words';
import type { Manifest, Rule } from './manifest';
import { type Payload, textAt, valuesAt } from './payload';

const DEFAULT_TEXT: Partial<Record<Rule['means'], string[]>> = {
  prompted: ['prompt'],
  finished: ['last_assistant_message'],
};
/** The signals that a subagent may send. It never starts or ends a turn or a session. */
const SUBAGENT_SIGNALS = /^(activity|described|request|task)/;
const FILE_VERBS = ['Read', 'Edit', 'Write'];

export const ACTIVITY: Signal = { type: 'activity', begins: false };

export const plainQuestion = (text: string): Question => ({ text: asDetail(text), subject: asDetail(text) });

/** Shortens a file's path, since a card has one line and the whole path would leave no room for the file's name. */
export const questionAbout = (verb: string, subject: string, cwd: string | undefined): Question => ({
  text: asDetail(`${verb}: ${FILE_VERBS.includes(verb) ? shortPath(subject, cwd) : subject}`),
  subject: asDetail(subject),
});

const applies = ({ when }: Rule, payload: Payload) =>
  Object.entries(when).every(([path, wanted]) =>
    valuesAt(payload, path).some((value) => wanted.some((one) => (one === true ? !!value : one === value))),
  );

function signalsOf(rule: Rule, { fields, own_prompt }: Manifest, { payload, held }: Hook): Signal[] {
  const said = textAt(payload, ...(rule.text ?? DEFAULT_TEXT[rule.means] ?? [])) ?? rule.otherwise ?? '';
  const text = asDetail(said) || null;
  const scope = textAt(payload, ...fields.subagent) ?? MAIN;
  const key = fields.call.flatMap((path) => textAt(payload, path) ?? []).join(' ');
  const question =
    text && rule.verb
      ? questionAbout(rule.verb, text, textAt(payload, ...fields.cwd) ?? undefined)
      : plainQuestion(text ?? 'A dialog is open');
  const works: Signal = { type: 'activity', begins: scope === MAIN };
  const holding: Signal[] = held ? [{ type: 'requestOpened', key: HELD, scope: MAIN, question, certain: true }] : [];
  const cause = causeOf(said);

  switch (rule.means) {
    case 'open':
      return [{ type: 'hinted', hint: 'open' }];
    case 'session_started':
    case 'session_resumed':
      return [{ type: 'sessionStarted', resumed: rule.means === 'session_resumed' }];
    case 'session_changed':
      return [{ type: 'sessionEnded', how: 'continues' }];
    case 'session_quit':
      return [{ type: 'sessionEnded', how: 'quit' }];
    case 'session_cut':
      return [{ type: 'sessionEnded', how: 'cut' }];
    case 'session_ended':
      return [{ type: 'sessionEnded', how: 'unsaid' }];
    case 'prompted':
      if (own_prompt && said.startsWith(own_prompt)) return [{ type: 'turnStarted', prompt: null }];
      return [{ type: 'turnStarted', prompt: asTitle(said), text: said }];
    case 'working':
      return [works];
    case 'activity':
      return [ACTIVITY];
    case 'said':
      return text ? [{ type: 'said', text: lastWordsOf(said) ?? text }] : [];
    case 'stumbled':
      return [{ type: 'attemptFailed', cause }];
    case 'finished':
      return [{ type: 'turnEnded', message: lastWordsOf(said), tasks: null }];
    case 'failed':
      return [{ type: 'turnFailed', cause }];
    case 'aborted':
      return [{ type: 'turnAborted' }];
    case 'describing':
      return [works, { type: 'described', key, scope, question }, ...holding];
    case 'dialog':
      return [{ type: 'requestConfirmed', question }];
    case 'dialog_answered':
      return [{ type: 'hinted', hint: 'answered' }];
    case 'asking':
    case 'blocked':
      return [{ type: 'requestOpened', key, scope, question, certain: rule.means === 'blocked' }, ...holding];
    case 'answered':
      return [{ type: 'requestClosed', scope, key }];
    case 'work_started':
      return [workStarted(scope, text)];
    case 'work_ended':
      return [
        { type: 'requestClosed', scope, key: null },
        { type: 'taskEnded', id: scope },
      ];
    case 'ignored':
      return [];
  }
}

export const workStarted = (id: string, name: string | null): Signal => ({
  type: 'taskStarted',
  task: { id, role: 'work', description: asDetail(name ? `subagent ${name}` : 'a subagent'), command: null },
});

/** Uses the first of the event's rules that applies. Empty when none does. */
export function plainSignals(manifest: Manifest, event: string, hook: Hook): Signal[] {
  const rules = Object.hasOwn(manifest.events, event) ? manifest.events[event] : [];
  const rule = rules?.find((candidate) => applies(candidate, hook.payload));
  const signals = rule ? signalsOf(rule, manifest, hook) : [];
  const isFromSubagent = textAt(hook.payload, ...manifest.fields.subagent) !== null;
  return isFromSubagent ? signals.filter(({ type }) => SUBAGENT_SIGNALS.test(type)) : signals;
}
