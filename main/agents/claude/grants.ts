// Describes to the user what Claude's suggested permission updates would grant.
import * as z from 'zod';

const PLACES = {
  session: 'for this session',
  cliArg: 'for this session',
  localSettings: 'in this project',
  projectSettings: "in this project's shared settings",
  userSettings: 'in every project',
};

const destination = z.enum(Object.keys(PLACES) as (keyof typeof PLACES)[]);
const rule = z.object({ toolName: z.string(), ruleContent: z.string().optional() });

const grantSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('addRules'), rules: z.array(rule).min(1), behavior: z.literal('allow'), destination }),
  z.object({ type: z.literal('addDirectories'), directories: z.array(z.string()).min(1), destination }),
  z.object({ type: z.literal('setMode'), mode: z.literal('acceptEdits'), destination }),
]);
export type Grant = z.infer<typeof grantSchema>;

/** Drops the suggestions that Codemux cannot describe to the user, so that those are never granted. */
export const grantsIn = (suggestions: unknown): Grant[] =>
  Array.isArray(suggestions) ? suggestions.flatMap((each) => grantSchema.safeParse(each).data ?? []) : [];

/** The rules that these updates add to the project's `settings.local.json`, as Claude writes them there. */
export const localRulesIn = (updates: unknown): string[] =>
  grantsIn(updates)
    .flatMap((grant) => (grant.type === 'addRules' && grant.destination === 'localSettings' ? grant.rules : []))
    .map(({ toolName, ruleContent }) => toolName + (ruleContent ? `(${ruleContent.replace(/[\\()]/g, '\\$&')})` : ''));

/** Whether Claude would forget one of these updates when it exits. A chat keeps the mode itself. */
export const hasSessionGrant = (updates: unknown): boolean =>
  grantsIn(updates).some(({ type, destination }) => type !== 'setMode' && PLACES[destination] === PLACES.session);

function granted(grant: Grant): string {
  if (grant.type === 'setMode') return 'All edits, and file commands such as rm, mv and sed, in its working folders';
  if (grant.type === 'addDirectories') return `Access to ${grant.directories.join(', ')}`;
  return grant.rules.map(({ toolName, ruleContent }) => toolName + (ruleContent ? `(${ruleContent})` : '')).join(', ');
}

export const inWords = (grants: Grant[]): string =>
  grants.map((grant) => `${granted(grant)} ${PLACES[grant.destination]}`).join('; ');
