import { inboxHandlers } from '../features/attention/handlers';
import { changesHandlers } from '../features/changes/handlers';
import { chatHandlers } from '../features/chat/handlers';
import { closedHandlers } from '../features/closed/handlers';
import { draftHandlers } from '../features/drafts/handlers';
import { herdrHandlers } from '../features/herdr/handlers';
import { integrationHandlers } from '../features/integrations/handlers';
import { paneHandlers } from '../features/panes/handlers';
import { questionHandlers } from '../features/questions/handlers';
import { remoteHandlers } from '../features/remote/handlers';
import { phoneHandlers } from '../features/remote/phone-handlers';
import { statusHandlers } from '../features/status/handlers';
import { terminalHandlers } from '../features/terminals/handlers';
import { appHandlers } from '../features/window/handlers';
import { workspaceHandlers } from '../features/workspaces/handlers';
import type { Services } from './services';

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
