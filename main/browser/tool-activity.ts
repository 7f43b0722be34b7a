// Tells from an attached tool's traffic whether it is at work, and whether it still runs.
import type { WebSocket } from 'ws';
import type { CdpMessage } from './cdp';

/** The commands that read a page or act on it. A tool that is only connected sends others, whenever a page loads. */
const WORK =
  /^(?:(?:Input|Accessibility|DOM|DOMSnapshot)\.(?!enable)|Runtime\.(?:evaluate|callFunctionOn)|Page\.(?:navigate|reload|capture|print|handle|bringToFront|close)|Target\.(?:create|close|activate)Target|Emulation\.setDeviceMetrics|(?:Network|Storage)\.\w+Cookie)/;
/** When a page logs an element, an idle Playwright puts its helpers in the page and describes that element. */
const PLAYWRIGHT_AT_REST = /new \(module\.exports\.(?:Utility|Injected)Script\(\)\)|\+ injected\.previewNode\(e\)/;
/** The events at which a page may wait for the tool. */
const HOLDS_A_PAGE = ['Target.attachedToTarget', 'Fetch.requestPaused', 'Fetch.authRequired', 'Debugger.paused'];
const PONG_WITHIN_MS = 5000;

/** `json` is the whole command. */
export const isWork = (method: string, json: string): boolean => WORK.test(method) && !PLAYWRIGHT_AT_REST.test(json);

/** Disconnects a tool that holds a page and answers no ping, as after Ctrl+Z. Give the result each message to the tool. */
export function dropWhenStopped(tool: WebSocket): (sent: CdpMessage) => void {
  let deadline: NodeJS.Timeout | undefined;
  tool.on('pong', () => {
    clearTimeout(deadline);
    deadline = undefined;
  });
  return ({ method = '' }) => {
    if (deadline || !HOLDS_A_PAGE.includes(method)) return;
    tool.ping();
    deadline = setTimeout(() => tool.terminate(), PONG_WITHIN_MS).unref();
  };
}
