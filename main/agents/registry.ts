// The built-in agents, one line for each. The exported name is the agent's kind, as in `codemux hooks install KIND`.
export { claude } from './claude';
export { cline } from './cline';
export { codex } from './codex';
export { copilot } from './copilot';
export { cursor } from './cursor';
export { gemini } from './gemini';
export { hermes } from './hermes';
export { kilo } from './kilo';
export { muse } from './muse';
export { openclaw } from './openclaw';
export { opencode } from './opencode';
export { pi } from './pi';
export { qwen } from './qwen';
