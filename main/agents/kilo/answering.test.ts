import { expect, test } from 'vitest';
import { kilo } from '.';

const read = (metadata) =>
  kilo
    .answering()
    .read({ type: 'permission.asked', properties: { permission: 'bash', always: ['git *'], metadata } }, 'Run');

test("Kilo's Always says that it is saved, and what Kilo would not take is not offered", () => {
  const choices = (metadata) => read({ command: 'git push', ...metadata }).askings[0].choices;
  expect(choices({})[1].detail).toBe(
    "bash(git *), where * stands for anything, in every project, saved in Kilo's settings",
  );
  expect(choices({ disableAlways: true }).map(({ id }) => id)).toEqual(['allow', 'deny']);
  expect([read({ sandboxEscalation: true }), read({ skillShell: true })]).toEqual([null, null]);
});
