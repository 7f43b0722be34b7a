// Questions raised on the socket, and their rows in the strip.
import { ALLOW, DENY } from '../protocol/choices';
import { eventually } from './inbox.fixture';

export { answerWith } from './harness/answering';
export * from './inbox.fixture';

export const permission = (command, more = {}) => ({
  kind: 'permission',
  text: `Run: ${command}`,
  body: { format: 'command', text: command },
  choices: [ALLOW, DENY],
  ...more,
});

export const choices = (...labels) => labels.map((label) => ({ id: label.toLowerCase(), label }));

export const pendingIds = async (codemux) => (await codemux.call('question.list')).map(({ id }) => id);

export const buttonIn = (scope, name) => scope.getByRole('button', { name, exact: true });

/** Gives, once it is pending, its id, its row, and a promise of its answer or else of what came of it. */
export async function ask(codemux, page, asking) {
  const before = await pendingIds(codemux);
  const outcome = codemux.call('question.ask', { cwd: codemux.project, ...asking }).then(
    ({ state, answer }) => answer ?? state,
    ({ message }) => message,
  );
  let id = null;
  await eventually(async () => (id = (await pendingIds(codemux)).find((one) => !before.includes(one)))).toBeDefined();
  const row = page.locator(`[data-question="${id}"]`);
  const withdraw = () => codemux.call('question.release', { question_id: id });
  return { id, outcome, row, withdraw, button: (name) => buttonIn(row, name) };
}
