// The window: sandboxed, kept on its own page, and connected to the core over IPC.
import path from 'node:path';
import { BrowserWindow, dialog, type MessageBoxOptions, nativeTheme, shell, type WebContents } from 'electron';
import { IPC_CHANNEL, type RpcRequest } from '../../../protocol/messages';
import { PALETTES } from '../../../protocol/terminal';
import type { ConnectPeer, Peer } from '../../system/rpc/connection';
import type { WindowBounds } from './bounds';

const ALLOWED_PERMISSIONS = ['clipboard-read', 'clipboard-sanitized-write'];
/** A renderer that dies as it loads is reloaded after this delay, not in a tight loop. */
const RELOAD_AFTER_MS = 500;

function restrictPage(contents: WebContents): void {
  // A reload counts as a navigation too.
  contents.on('will-navigate', (event, url) => url === contents.getURL() || event.preventDefault());
  contents.setWindowOpenHandler(({ url }) => {
    if (/^https?:\/\//i.test(url)) void shell.openExternal(url).catch(console.error);
    return { action: 'deny' };
  });
  contents.session.setPermissionRequestHandler((_contents, permission, answer) =>
    answer(ALLOWED_PERMISSIONS.includes(permission)),
  );
  contents.session.setPermissionCheckHandler((_contents, permission) => ALLOWED_PERMISSIONS.includes(permission));
}

/**
 * Each load of the page is a new client, so that no state of a crashed page is left in the core.
 * Returns a function that sends a request as if the page had sent it.
 */
function connectOverIpc(contents: WebContents, connecting: Promise<ConnectPeer>): (request: RpcRequest) => void {
  let connection: Peer | null = null;
  const disconnect = () => {
    connection?.close();
    connection = null;
  };
  contents.ipc.on(IPC_CHANNEL, async (_event, request) => {
    const connect = await connecting;
    connection ??= connect((message) => contents.isDestroyed() || contents.send(IPC_CHANNEL, message));
    void connection.receive(request);
  });
  contents.on('did-navigate', disconnect).on('destroyed', disconnect);
  contents.on('render-process-gone', () => {
    disconnect();
    setTimeout(() => contents.isDestroyed() || contents.reload(), RELOAD_AFTER_MS);
  });
  return (request) => void connection?.receive(request);
}

export class MainWindow {
  /** Called when the window is about to close. False keeps it open. */
  mayClose = (): boolean => true;
  /** Sends a request on the page's own connection, so that it changes this window's selection and no other's. */
  request = (_request: RpcRequest): void => {};
  private current: BrowserWindow | null = null;

  constructor(
    /** The window may open before there is a core to connect it to. */
    private readonly connecting: Promise<ConnectPeer>,
    private readonly loadBounds: () => WindowBounds,
    private readonly distFolder: string,
  ) {}

  show(): void {
    const window = this.current ?? this.create();
    if (window.isMinimized()) window.restore();
    window.show();
  }

  command(id: string): void {
    this.show();
    this.current?.webContents.send(IPC_CHANNEL, { event: 'command', data: { id } });
  }

  async pickFolder(startIn: string): Promise<string | null> {
    if (!this.current) return null;
    const { filePaths } = await dialog.showOpenDialog(this.current, {
      defaultPath: startIn,
      properties: ['openDirectory', 'createDirectory'],
    });
    return filePaths[0] ?? null;
  }

  /** Gives the index of the button that was pressed. */
  async ask(options: MessageBoxOptions): Promise<number> {
    const asking = this.current ? dialog.showMessageBox(this.current, options) : dialog.showMessageBox(options);
    return (await asking).response;
  }

  close(): void {
    this.current?.close();
  }

  private create(): BrowserWindow {
    const bounds = this.loadBounds();
    const window = new BrowserWindow({
      ...bounds.initial(),
      minWidth: 720,
      minHeight: 480,
      title: 'Codemux',
      icon: path.join(this.distFolder, '../assets/icon.png'),
      backgroundColor: PALETTES[nativeTheme.shouldUseDarkColors ? 'dark' : 'light'].background,
      // Alt belongs to the terminals, so it must not be the key that shows a hidden menu bar.
      autoHideMenuBar: false,
      webPreferences: {
        preload: path.join(this.distFolder, 'preload.cjs'),
        sandbox: true,
        contextIsolation: true,
        nodeIntegration: false,
        spellcheck: false,
      },
    });
    bounds.track(window);
    restrictPage(window.webContents);
    this.request = connectOverIpc(window.webContents, this.connecting);
    window.on('close', (event) => this.mayClose() || event.preventDefault());
    window.on('closed', () => {
      this.current = null;
    });
    window.loadFile(path.join(this.distFolder, 'renderer/index.html')).catch(console.error);
    this.current = window;
    return window;
  }
}
