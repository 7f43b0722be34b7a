// Puts helper.page.js into each frame of a page, passes on its reports, and calls it with the user's answers.
import type { Protocol } from 'devtools-protocol';
import { type PageReport, pageReportSchema } from '../../../protocol/browser-view';
import type { CdpSession } from '../../browser/cdp';
import clipboardScript from './clipboard.page.js?raw';
import helperScript from './helper.page.js?raw';
import type { StagedFile } from './staged-files';

const WORLD = 'codemux-view';
const BINDING = 'codemuxReport';

/** The page, or a frame of another site, which has a process and a session of its own. */
interface Target {
  cdp: CdpSession;
  /** The id of its top frame. */
  frameId: string;
  parent?: Target;
}

interface Helper {
  target: Target;
  frameId: string;
  contextId: number;
  objectId: string | undefined;
}

/** A frame may go away between any two commands, and its helper is then no longer needed. */
const unlessGone = (work: Promise<unknown>): void => void work.catch(() => {});

/** Where a frame's viewport begins, in the page's viewport. */
async function originOf(target: Target, frameId: string): Promise<{ x: number; y: number }> {
  const around = frameId === target.frameId ? target.parent : target;
  if (!around) return { x: 0, y: 0 };
  const { backendNodeId } = await around.cdp.send('DOM.getFrameOwner', { frameId });
  const { model } = await around.cdp.send('DOM.getBoxModel', { backendNodeId });
  const [left = 0, top = 0] = model.content;
  const { x, y } = await originOf(around, around.frameId);
  return { x: x + left, y: y + top };
}

export class PageHelpers {
  private readonly helpers = new Set<Helper>();
  /** The helper that last asked for an option, a value or files. */
  private asking: Helper | undefined;

  constructor(
    cdp: CdpSession,
    topFrameId: string,
    private readonly onReport: (report: PageReport) => void,
  ) {
    this.follow({ cdp, frameId: topFrameId });
  }

  select(index: number): void {
    this.call(this.asking, 'select', { value: index });
  }

  pick(value: string): void {
    this.call(this.asking, 'pick', { value });
  }

  giveFiles(files: StagedFile[]): void {
    this.call(this.asking, 'giveFiles', { value: files });
  }

  paste(text: string, files: StagedFile[]): void {
    for (const helper of this.helpers) this.call(helper, 'paste', { value: text }, { value: files });
  }

  stop(): void {
    for (const helper of this.helpers) this.call(helper, 'stop');
  }

  private call(helper: Helper | undefined, method: string, ...args: Protocol.Runtime.CallArgument[]): void {
    helper?.target.cdp.tell('Runtime.callFunctionOn', {
      objectId: helper.objectId,
      functionDeclaration: `function (...args) { this.${method}(...args) }`,
      arguments: args,
    });
  }

  private follow(target: Target): void {
    const { cdp } = target;
    const own = () => [...this.helpers].filter((helper) => helper.target === target);
    const inContext = (id: number) => own().filter(({ contextId }) => contextId === id);
    const forget = (gone: Helper[]) => {
      for (const helper of gone) this.helpers.delete(helper);
    };
    // Unlike a script for each new document, this also covers a page that returns from the back-forward cache.
    cdp.on('Runtime.executionContextCreated', ({ context: { id, auxData } }) => {
      if (auxData?.isDefault) unlessGone(this.install(target, auxData.frameId, id));
    });
    cdp.on('Runtime.executionContextDestroyed', ({ executionContextId }) => forget(inContext(executionContextId)));
    cdp.on('Runtime.executionContextsCleared', () => forget(own()));
    cdp.ended.on(() => forget(own()));
    cdp.on('Runtime.bindingCalled', ({ name, payload, executionContextId }) => {
      const [helper] = inContext(executionContextId);
      if (helper && name === BINDING) unlessGone(this.receive(helper, payload));
    });
    cdp.on('Page.fileChooserOpened', ({ frameId, backendNodeId }) => {
      const helper = own().find((one) => one.frameId === frameId);
      if (helper && backendNodeId) unlessGone(this.askForFiles(helper, backendNodeId));
    });
    cdp.on('Target.attachedToTarget', ({ sessionId, targetInfo }) =>
      this.follow({ cdp: cdp.child(sessionId), frameId: targetInfo.targetId, parent: target }),
    );
    cdp.tell('Page.enable');
    cdp.tell('Page.setInterceptFileChooserDialog', { enabled: true });
    cdp.tell('Runtime.addBinding', { name: BINDING, executionContextName: WORLD });
    cdp.tell('Runtime.enable');
    const filter = [{ type: 'iframe' }];
    cdp.tell('Target.setAutoAttach', { autoAttach: true, waitForDebuggerOnStart: false, flatten: true, filter });
  }

  private async install(target: Target, frameId: string, pageContextId: number): Promise<void> {
    const { cdp } = target;
    cdp.tell('Runtime.evaluate', { expression: clipboardScript, contextId: pageContextId, silent: true });
    const { executionContextId: contextId } = await cdp.send('Page.createIsolatedWorld', { frameId, worldName: WORLD });
    const { result } = await cdp.send('Runtime.evaluate', { expression: helperScript, contextId });
    // A frame that navigated during an earlier install has two helpers, of which the later has stopped the earlier.
    for (const other of this.helpers)
      if (other.target === target && other.frameId === frameId) this.helpers.delete(other);
    this.helpers.add({ target, frameId, contextId, objectId: result.objectId });
  }

  private async askForFiles(helper: Helper, backendNodeId: number): Promise<void> {
    const executionContextId = helper.contextId;
    const { object } = await helper.target.cdp.send('DOM.resolveNode', { backendNodeId, executionContextId });
    this.call(helper, 'askForFiles', { objectId: object.objectId });
  }

  private async receive(helper: Helper, payload: string): Promise<void> {
    const report = pageReportSchema.parse(JSON.parse(payload));
    if (['select', 'picker', 'files'].includes(report.type)) this.asking = helper;
    if ('rect' in report) {
      const { x, y } = await originOf(helper.target, helper.frameId);
      report.rect = { ...report.rect, x: report.rect.x + x, y: report.rect.y + y };
    }
    this.onReport(report);
  }
}
