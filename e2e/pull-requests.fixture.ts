import { startGitHub } from './harness/github';
import { needs } from './harness/needs';

/** Makes a repository whose branch has a draft pull request on the stand-in GitHub. Call it before the app starts. */
export async function draftPullRequest(codemux) {
  needs('gh');
  const github = await startGitHub(codemux);
  const folder = codemux.repository('code/shop');
  const shop = github.publish(folder);
  codemux.git(folder, 'checkout', '-b', 'fix');
  codemux.git(folder, 'commit', '--allow-empty', '-m', 'Fix');
  codemux.git(folder, 'push', 'origin', 'fix');
  const pull = shop.open({ head: 'fix', draft: true });
  return { github, folder, pull };
}
