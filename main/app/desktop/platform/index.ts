import { linux } from './linux';
import { macos } from './macos';
import type { DesktopPlatform } from './types';
import { windows } from './windows';

const PLATFORMS: Partial<Record<NodeJS.Platform, DesktopPlatform>> = { darwin: macos, win32: windows };

export const platform = PLATFORMS[process.platform] ?? linux;
