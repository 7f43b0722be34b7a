// The compiler lets a build leave features out, so this checks that the shipped app has them all.
import { methods } from '../protocol/methods';
import { expect, test } from './harness';

test('the app handles every method of the table', async ({ codemux }) => {
  await codemux.serve();
  const unhandled = [];
  for (const method of Object.keys(methods)) {
    // The handler is looked up first. Then the null parameters are refused, so no handler runs.
    const { code, message } = await codemux.call(method, null).catch((error) => error);
    if (code !== 'invalid_request') unhandled.push(`${method}: ${message}`);
  }
  expect(unhandled).toEqual([]);
});
