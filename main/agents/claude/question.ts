import * as z from 'zod';
import type { Question } from '../../status/signal';
import { plainQuestion, questionAbout } from '../shared/events';
import type { Payload } from './payload';

/** For each tool: the verb that a card shows, and the input field whose value follows the verb. */
export const PHRASES = new Map<string, [verb: string, field: string]>([
  ['Bash', ['Run', 'command']],
  ['PowerShell', ['Run', 'command']],
  ['Monitor', ['Watch', 'command']],
  ['Read', ['Read', 'file_path']],
  ['Edit', ['Edit', 'file_path']],
  ['Write', ['Write', 'file_path']],
  ['NotebookEdit', ['Edit', 'notebook_path']],
  ['WebFetch', ['Fetch', 'url']],
  ['WebSearch', ['Search', 'query']],
  ['ExitPlanMode', ['Approve the plan', 'plan']],
]);

const questionsSchema = z.array(z.object({ question: z.string() })).catch([]);

export function questionOf({
  tool_name: tool = 'a tool',
  tool_input: input = {},
  cwd,
}: Pick<Payload, 'tool_name' | 'tool_input' | 'cwd'>): Question {
  if (tool === 'AskUserQuestion') {
    const questions = questionsSchema.parse(input.questions).map(({ question }) => question);
    return plainQuestion(questions.join(' · ') || 'Answer a question');
  }
  const [verb, field] = PHRASES.get(tool) ?? [`Use ${tool}`];
  const subject = field ? input[field] : Object.keys(input).length > 0 && JSON.stringify(input);
  return typeof subject === 'string' ? questionAbout(verb, subject, cwd) : plainQuestion(verb);
}
