import { contextBridge, ipcRenderer, webUtils } from 'electron';
import { type Bridge, IPC_CHANNEL } from '../protocol/messages';

const bridge: Bridge = {
  send: (request) => ipcRenderer.send(IPC_CHANNEL, request),
  listen: (listener) => {
    ipcRenderer.on(IPC_CHANNEL, (_event, message) => listener(message));
  },
  // Electron 32 replaced `File.path` with `webUtils`.
  pathOf: (file) => webUtils?.getPathForFile(file as File) ?? (file as { path: string }).path,
};

contextBridge.exposeInMainWorld('codemux', bridge);
