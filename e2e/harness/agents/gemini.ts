import { startMock } from '../../mocks/gemini.mjs';
import { Agent } from './agent';

/** The settings have comments, which Gemini allows and Codemux's installer must keep. */
const SETTINGS = `{
  // The key is in the environment.
  "security": { "auth": { "selectedType": "gemini-api-key" } },
  "general": { "enableAutoUpdate": false, "enableAutoUpdateNotification": false },
  "privacy": { "usageStatisticsEnabled": false } /* Offline. */
}
`;

export class Gemini extends Agent {
  static label = 'Gemini';
  static kind = 'gemini';
  static program = '@google/gemini-cli/bundle/gemini.js';
  static startMock = startMock;

  options = '--model gemini-2.5-flash';
  screens = { prompt: /Type your message/, dialog: /Allow execution/ };

  configure() {
    Object.assign(this.codemux.env, { GEMINI_API_KEY: 'dummy', GOOGLE_GEMINI_BASE_URL: this.model.url });
    this.codemux.write('.gemini/settings.json', SETTINGS);
    this.writeJson('.gemini/trustedFolders.json', { [this.codemux.project]: 'TRUST_FOLDER' });
  }
}
