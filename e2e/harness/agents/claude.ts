import { execFile } from 'node:child_process';
import path from 'node:path';
import { promisify } from 'node:util';
import { startMock } from '../../mocks/anthropic.mjs';
import { expect } from '../expect';
import { Agent, OFTEN, STARTS_WITHIN_MS } from './agent';

const KEY_END = '00000000000000000000';

export class Claude extends Agent {
  static label = 'Claude Code';
  static kind = 'claude';
  static program = '@anthropic-ai/claude-code/bin/claude.exe';
  static startMock = startMock;

  options = '--permission-mode manual';
  screens = { prompt: /for shortcuts|mode on/, dialog: /Do you want to/ };
  trusted = {};

  configure() {
    Object.assign(this.codemux.env, {
      ANTHROPIC_BASE_URL: this.model.url,
      ANTHROPIC_API_KEY: `sk-ant-dummy-${KEY_END}`,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: '1',
      CLAUDE_CODE_MAX_RETRIES: '1',
      DISABLE_AUTOUPDATER: '1',
      ENABLE_TOOL_SEARCH: 'false',
    });
    this.trust(this.codemux.project);
  }

  /** Signs in with a dummy subscription, since an API key has no usage limits. Call it before the app starts. */
  subscribe(settings = {}) {
    delete this.codemux.env.ANTHROPIC_API_KEY;
    const tokens = { accessToken: 'sk-ant-oat01-dummy', refreshToken: 'dummy', expiresAt: Date.now() + 86_400_000 };
    this.writeJson('.claude/.credentials.json', {
      claudeAiOauth: { ...tokens, scopes: ['user:inference', 'user:profile'], subscriptionType: 'pro' },
    });
    this.writeJson('.claude/settings.json', settings);
  }

  trust(folder) {
    this.trusted[folder] = { hasTrustDialogAccepted: true };
    this.writeJson('.claude.json', {
      hasCompletedOnboarding: true,
      hasSeenAutoDefaultNudge: true,
      theme: 'dark',
      customApiKeyResponses: { approved: [KEY_END], rejected: [] },
      projects: this.trusted,
    });
  }

  /** Claude would begin in auto mode, whose safety check fails against a mock. */
  async chat(more) {
    const chat = await super.chat(more);
    await chat.call('configure', { mode: 'default' });
    return chat;
  }

  async ready(pane) {
    const isReport = ({ what }) => what.startsWith('program status');
    const latest = async () => (await this.codemux.evidence(pane)).findLast(isReport)?.what;
    await expect.poll(latest, { ...OFTEN, timeout: STARTS_WITHIN_MS }).toBe('program status "idle"');
  }

  /** Runs one turn with `claude -p`, outside any pane. */
  print(prompt, env) {
    const running = promisify(execFile)(path.join(this.codemux.home, 'bin/claude'), ['-p', prompt], {
      cwd: this.codemux.project,
      env,
    });
    running.child.stdin.end();
    return running;
  }
}

/** A version that has neither program-status reports nor the Interrupt hook. */
export class OldClaude extends Claude {
  static label = 'Old Claude Code';
  static program = 'claude-code-old/bin/claude.exe';

  options = '--permission-mode default';
  ready = Agent.prototype.ready;
}
