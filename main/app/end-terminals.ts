import path from 'node:path';
import { DEFAULT_SETTINGS } from '../../protocol/settings';
import { Manifests } from '../agents/manifests';
import { lossesOfEndingTerminals, quitRefusal } from '../features/application/quit-losses';
import { connectChatKeepers } from '../panes/chat-keepers/keepers';
import { SavedQuestions } from '../panes/questions/saved-questions';
import { endDaemonsStartedIn } from '../panes/shared-servers';
import type { HomePaths } from '../system/home';
import { connectTerminals } from '../terminals/terminals';

/** For `codemux quit --terminals` when the app itself is not running. */
export async function endTerminals(paths: HomePaths, distFolder: string, force: boolean): Promise<void> {
  const keeperScript = path.join(distFolder, 'keeper.cjs');
  const terminals = await connectTerminals({
    paths,
    keeperScript,
    scrollback: DEFAULT_SETTINGS.scrollback,
    onEvent() {},
  });
  const chatKeepers = await connectChatKeepers(paths, distFolder);
  const losses = force ? [] : await lossesOfEndingTerminals({ paths, terminals, chatKeepers });
  await Promise.all([terminals, chatKeepers].map((keepers) => keepers.disconnect({ end: losses.length === 0 })));
  if (losses.length > 0) throw quitRefusal(losses);
  SavedQuestions.remove(paths.questions);
  await endDaemonsStartedIn(paths.home, new Manifests(paths.manifests));
}
