// Finds the commands that apply to a folder, and records the user's consent to them. Callers must run the command text
// from the same read that returned `accepted`, so that a later edit of the file cannot run without consent.
import { existsSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { CodemuxError, codeOf, messageOf } from '../../../protocol/errors';
import { COMMANDS_FILE, listScripts, type ProjectCommands, type Scripts } from '../../../protocol/project-commands';
import type { Git } from '../../git/git';
import { projectAround } from '../../git/project-folder';
import { Repository } from '../../git/repository';
import { Emitter } from '../../system/emitter';
import { isFolder } from '../../system/files';
import { parseCommands, readProjectFile } from './commands-file';
import { type Consents, digestOf } from './consents';
import { suggestCommands } from './suggestions';

export interface Project {
  /** The main checkout, which consent is bound to. Outside a repository, the folder itself. */
  root: string;
  /** The top of the checkout that holds the folder. Commands run there. */
  top: string;
  found: ProjectCommands;
}

const withoutLineEnds = (text: string | null) => text?.replaceAll('\r\n', '\n').trim();

export class Projects {
  /** The user has accepted some commands. */
  readonly accepted = new Emitter();

  constructor(
    private readonly git: Git,
    private readonly consents: Consents,
  ) {}

  async read(folder: string): Promise<Project> {
    if (!isFolder(folder)) throw new CodemuxError('not_found', `${folder} is not a folder; check the path`);
    const real = realpathSync.native(folder);
    const top = projectAround(real, homedir());
    const repository = existsSync(path.join(top, '.git')) ? await this.git.repositoryOf(top) : null;
    const root = realpathSync.native(repository?.root ?? top);
    return { root, top, found: this.commandsIn(await this.fileFor(top, root), { root, top }) };
  }

  async trust(folder: string, digest: string): Promise<ProjectCommands> {
    const { root, found } = await this.read(folder);
    if (found.state === 'faulty') throw new CodemuxError('refused', found.fault);
    if (found.state === 'none' || found.digest !== digest)
      throw new CodemuxError('refused', 'the commands have changed since they were shown; read them again');
    if (found.state === 'suggested') writeCommands(found.file, found.commands);
    this.consents.add(root, digest);
    this.accepted.emit();
    return { state: 'accepted', file: found.file, commands: found.commands, digest, notes: found.notes };
  }

  async distrust(folder: string): Promise<void> {
    this.consents.forget((await this.read(folder)).root);
  }

  /**
   * The main checkout's file applies to its worktrees too, so that one edit mends them all. A worktree's own file
   * applies if it was changed there or on its branch.
   */
  private async fileFor(top: string, root: string): Promise<string> {
    const [own, main] = [path.join(top, COMMANDS_FILE), path.join(root, COMMANDS_FILE)];
    if (own === main || !existsSync(own)) return main;
    try {
      const [ownText, mainText] = [own, main].map(readProjectFile).map(withoutLineEnds);
      if (mainText === undefined) return own;
      if (ownText === mainText) return main;
      const repository = await Repository.around(this.git, top);
      const base = await repository?.text('merge-base', 'HEAD', 'main-worktree/HEAD');
      const original = await repository?.text('cat-file', 'blob', `${base}:${COMMANDS_FILE}`);
      return ownText === withoutLineEnds(original?.replace(/^\ufeff/, '') ?? null) ? main : own;
    } catch {
      // The two checkouts have no earlier file in common, or one of the files cannot be read.
      return own;
    }
  }

  private commandsIn(file: string, { root, top }: Omit<Project, 'found'>): ProjectCommands {
    let parsed: ReturnType<typeof parseCommands> | null;
    try {
      const text = readProjectFile(file);
      parsed = text === null ? null : parseCommands(text);
    } catch (error) {
      return { state: 'faulty', file, fault: `${file}: ${messageOf(error)}` };
    }
    if (!parsed) {
      const suggestion = suggestCommands(top);
      if (!suggestion) return { state: 'none', file };
      return { state: 'suggested', file, ...suggestion, digest: digestOf(root, suggestion.commands) };
    }
    if (listScripts(parsed.commands).length === 0) return { state: 'none', file };
    const digest = digestOf(root, parsed.commands);
    return { state: this.consents.has(root, digest) ? 'accepted' : 'unaccepted', file, ...parsed, digest };
  }
}

function writeCommands(file: string, commands: Scripts): void {
  try {
    // `wx` also refuses to write through a dangling link that the repository holds under this name.
    writeFileSync(file, `${JSON.stringify(commands, null, 2)}\n`, { flag: 'wx' });
  } catch (error) {
    if (codeOf(error) === 'ENOSPC') rmSync(file, { force: true });
    throw new CodemuxError('storage', `could not save ${file}: ${messageOf(error)}`);
  }
}
