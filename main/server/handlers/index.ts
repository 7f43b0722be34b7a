import type { Services } from '../../services';
import { appHandlers } from './app';
import { changesHandlers } from './changes';
import { chatHandlers } from './chat';
import { closedHandlers } from './closed';
import { draftHandlers } from './drafts';
import { herdrHandlers } from './herdr';
import { inboxHandlers } from './inbox';
import { integrationHandlers } from './integrations';
import { paneHandlers } from './panes';
import { phoneHandlers } from './phone';
import { questionHandlers } from './questions';
import { remoteHandlers } from './remote';
import { statusHandlers } from './status';
import { terminalHandlers } from './terminals';
import { workspaceHandlers } from './workspaces';

export const handlersOf = (services: Services) => ({
  ...appHandlers(services),
  ...workspaceHandlers(services),
  ...closedHandlers(services),
  ...inboxHandlers(services),
  ...paneHandlers(services),
  ...terminalHandlers(services),
  ...chatHandlers(services),
  ...statusHandlers(services),
  ...questionHandlers(services),
  ...remoteHandlers(services),
  ...phoneHandlers(services),
  ...integrationHandlers(services),
  ...changesHandlers(services),
  ...draftHandlers(services),
  ...herdrHandlers(services),
});
