// Most unit test files share a process, which then loads Vitest and the libraries only once. This runs before each
// file, and gives it what a new process would: its own copy of Codemux's modules, real timers and no stubs.
import { vi } from 'vitest';

vi.useRealTimers();
vi.restoreAllMocks();
vi.unstubAllEnvs();
vi.resetModules();
