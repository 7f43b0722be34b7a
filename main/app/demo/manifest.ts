/** The scripted agent is added as a user would add any agent: by a file in the manifests folder. */
export const MANIFEST = {
  engine: 1,
  agent: 'scripted',
  label: 'Scripted agent',
  command: 'scripted',
  prompt_args: ['--', '{prompt}'],
  // Each of them makes another attempt at the same prompt.
  model: { args: ['--model={model}'], names: ['careful', 'quick', 'thorough'] },
  // So that a visitor need not wait a quarter of an hour to see an agent go silent.
  working_ttl: 10,
  events: {
    Start: 'session_started',
    Quit: 'session_quit',
    Prompt: 'prompted',
    Step: 'working',
    Ask: [{ means: 'blocked', verb: 'Run', text: 'command' }],
    Answer: 'answered',
    Abort: 'aborted',
    Fail: [{ means: 'failed', text: 'message' }],
    Finish: [{ means: 'finished', text: 'message' }],
  },
};
