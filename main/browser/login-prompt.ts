// HTTP authentication, which a headless browser would fail without asking.
import type { Protocol } from 'devtools-protocol';
import type { PageDialog } from '../../protocol/browser';
import { CodemuxError } from '../../protocol/errors';
import type { CdpSession } from './cdp';

export class LoginPrompt {
  /** The request that waits for the answer. */
  private requestId: string | null = null;

  constructor(
    private readonly cdp: CdpSession,
    private readonly show: (dialog: PageDialog | null) => void,
  ) {
    cdp.on('Fetch.requestPaused', ({ requestId }) => cdp.tell('Fetch.continueRequest', { requestId }));
    cdp.on('Fetch.authRequired', ({ requestId, authChallenge: { source, origin } }) => {
      this.dismiss();
      this.requestId = requestId;
      const asker = source === 'Proxy' ? `The proxy ${origin}` : origin;
      show({ type: 'login', message: `${asker} asks for a user name and a password.`, default_text: '' });
    });
    // Only an intercepted request can be answered. The browser uses a document's login for the site's other requests.
    cdp.tell('Fetch.enable', { handleAuthRequests: true, patterns: [{ resourceType: 'Document' }] });
  }

  /** `login` is `USER:PASSWORD`. A user name cannot have a colon. */
  accept(login: string): void {
    const [, username, password] = login.match(/^(.*?):(.*)$/s) ?? [];
    if (username === undefined) throw new CodemuxError('invalid_request', 'give the login as USER:PASSWORD');
    this.respond({ response: 'ProvideCredentials', username, password });
  }

  /** Does nothing if no request waits. */
  dismiss(): void {
    this.respond({ response: 'CancelAuth' });
  }

  private respond(authChallengeResponse: Protocol.Fetch.AuthChallengeResponse): void {
    const { requestId } = this;
    if (!requestId) return;
    this.requestId = null;
    this.cdp.tell('Fetch.continueWithAuth', { requestId, authChallengeResponse });
    this.show(null);
  }
}
