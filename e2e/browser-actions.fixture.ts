// A small web app, for the tests in which a command or an agent drives the browser.
import path from 'node:path';
import { ROOT } from './harness';

/** The `NODE_OPTIONS` with which the browser's driver also runs on the stand-in for Electron. */
export const DRIVER_OPTIONS = `--require ${JSON.stringify(path.join(ROOT, 'e2e/harness/playwright-on-node-18.cjs'))}`;

export const SIGN_UP = `<title>Sign up</title>
<form action="/welcome">
  <label>Name <input name="name"></label>
  <label>Plan <select name="plan"><option value="free">Free<option value="team">For a team</select></label>
  <button>Join</button>
</form>`;

export const WELCOME = `<title>Welcome</title><h1></h1>
<script>
  const form = new URLSearchParams(location.search);
  document.querySelector('h1').textContent = 'Hello, ' + form.get('name') + ' on ' + form.get('plan');
  console.log('joined as', form.get('name'));
  fetch('/missing');
</script>
<script>null.boom</script>`;

export const APP = { '/': SIGN_UP, '/welcome': WELCOME };

/** The handle of the element whose line in a snapshot begins with these words, such as `button "Join"`. */
export function handleOf(snapshot, words) {
  const line = snapshot.split('\n').find((one) => one.trim().startsWith(`- ${words}`));
  if (!line) throw new Error(`the snapshot has no ${words}:\n${snapshot}`);
  return /\[ref=(e\d+)\]/.exec(line)[1];
}
