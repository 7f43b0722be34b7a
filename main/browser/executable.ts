// Finds the user's Chromium, Chrome or Edge, and a folder for profiles that it is allowed to write.
import path from 'node:path';
import { CodemuxError } from '../../protocol/errors';
import { expandTilde, homeIn } from '../system/home';
import { findExecutable } from '../terminals/executables';

type Environment = Record<string, string>;

const FLATPAKS = ['org.chromium.Chromium', 'com.google.Chrome', 'com.microsoft.Edge'];
const SNAP = '/snap/bin/chromium';

function candidates(env: Environment, platform: NodeJS.Platform): string[] {
  const home = homeIn(env);
  if (platform === 'darwin') {
    return ['Chromium', 'Google Chrome', 'Microsoft Edge'].flatMap((name) =>
      ['/Applications', `${home}/Applications`].map((folder) => `${folder}/${name}.app/Contents/MacOS/${name}`),
    );
  }
  if (platform === 'win32') {
    const folders = [env.LOCALAPPDATA, env.ProgramFiles, env['ProgramFiles(x86)']].filter(Boolean);
    return [
      'Chromium\\Application\\chrome.exe',
      'Google\\Chrome\\Application\\chrome.exe',
      'Microsoft\\Edge\\Application\\msedge.exe',
    ].flatMap((file) => folders.map((folder) => `${folder}\\${file}`));
  }
  return [
    ...['chromium', 'google-chrome-stable', 'google-chrome', 'microsoft-edge-stable', 'microsoft-edge'],
    // Ubuntu's `chromium-browser` is a script that starts the snap, so the snap goes first to be recognized.
    ...[SNAP, 'chromium-browser'],
    ...FLATPAKS.flatMap((id) => [`${home}/.local/share`, '/var/lib'].map((top) => `${top}/flatpak/exports/bin/${id}`)),
  ];
}

/** `chosen` is the `browser_path` setting. */
export function installedBrowser(chosen: string, env: Environment, platform = process.platform): string | undefined {
  const names = chosen ? [expandTilde(chosen)] : candidates(env, platform);
  return names.flatMap((name) => findExecutable(name, env) ?? [])[0];
}

/** As `installedBrowser`, but throws with the remedy. */
export function findBrowser(chosen: string, env: Environment, platform = process.platform): string {
  const file = installedBrowser(chosen, env, platform);
  if (file) return file;
  if (chosen) {
    throw new CodemuxError('not_found', `the browser ${chosen} is not an executable`, {
      cli: 'correct or empty "browser_path" in the settings',
      window: 'correct or empty Browser program in Settings',
    });
  }
  throw new CodemuxError('not_found', 'no Chromium, Chrome or Edge was found', {
    cli: 'install one, or give its path as "browser_path" in the settings',
    window: 'install one, or give its path as Browser program in Settings',
  });
}

const snapFolder = (env: Environment) => path.join(homeIn(env), 'snap', 'chromium', 'common');
const flatpakFolder = (id: string, env: Environment) => path.join(homeIn(env), '.var', 'app', id, 'data');

/** A snap or a flatpak cannot write in Codemux's home. This is the folder that it can write in, or null for other builds. */
export function confinedFolder(file: string, env: Environment): string | null {
  // Fedora and Arch have snaps under /var/lib/snapd.
  if (file.endsWith(SNAP)) return snapFolder(env);
  const flatpak = FLATPAKS.find((id) => id === path.basename(file));
  return flatpak ? flatpakFolder(flatpak, env) : null;
}

export const allConfinedFolders = (env: Environment): string[] => [
  snapFolder(env),
  ...FLATPAKS.map((id) => flatpakFolder(id, env)),
];
