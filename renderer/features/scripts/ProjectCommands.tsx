// Shows a repository's commands, and takes the user's consent to them.
import { Fragment, useEffect, useReducer, useState } from 'react';
import { messageOf } from '../../../protocol/errors';
import {
  COMMANDS_FILE,
  type ProjectCommands as Found,
  listScripts,
  shownCommand,
} from '../../../protocol/project-commands';
import { Button } from '../../ui/Button';
import form from '../../ui/form.module.css';
import { useMachine } from '../machine/context';
import { shownPath } from '../machine/names';
import { useQuery } from '../machine/useQuery';
import { usePressGuard } from '../questions/press-guard';
import styles from './ProjectCommands.module.css';

type Listed = Extract<Found, { digest: string }>;

interface Props {
  /** Any folder of the repository. */
  path: string;
  /** Also lists commands that are accepted, and says so if there are none. */
  detailed?: boolean;
  onAccepted?(commands: Listed['commands']): void;
}

export function ProjectCommands({ path, detailed, onAccepted }: Props) {
  const machine = useMachine();
  const [revision, reload] = useReducer((count: number) => count + 1, 0);
  const [problem, setProblem] = useState<{ path: string; text: string }>();
  const result = useQuery('project.commands', { path }, revision);

  // The user may have been editing the file in another window.
  useEffect(() => {
    window.addEventListener('focus', reload);
    return () => window.removeEventListener('focus', reload);
  }, []);

  async function accept({ digest, commands }: Listed) {
    try {
      await machine.client.call('project.trust', { path, digest });
      setProblem(undefined);
      onAccepted?.(commands);
    } catch (error) {
      setProblem({ path, text: `Not accepted: ${messageOf(error)}.` });
    }
    reload();
  }

  if (result?.params.path !== path) return null;
  if ('problem' in result) return detailed && <p className={form.problem}>{result.problem}</p>;
  const found = result.value;
  const file = shownPath(found.file, machine.view.host.user_home);
  if (!detailed && found.state === 'none') return null;
  if (!detailed && found.state === 'accepted') {
    const { setup } = found.commands;
    return setup && <p className={`${form.hint} truncate`}>Set-up runs {shownCommand(setup)}</p>;
  }
  return (
    <section className={styles.box} aria-label="Project commands" data-state={found.state}>
      {found.state === 'none' && (
        <p>
          This project has no commands. Write them in {file}, such as{' '}
          <code>{'{ "setup": "make deps", "run": "make serve PORT=$CODEMUX_PORT" }'}</code>
        </p>
      )}
      {found.state === 'faulty' && (
        <div className={styles.footer}>
          <p className={form.problem}>{found.fault}</p>
          <Button onClick={reload}>Read again</Button>
        </div>
      )}
      {'digest' in found && <CommandList found={found} file={file} onAccept={() => accept(found)} />}
      {problem?.path === path && (
        <p className={form.problem} role="alert">
          {problem.text}
        </p>
      )}
    </section>
  );
}

function CommandList({ found, file, onAccept }: { found: Listed; file: string; onAccept(): void }) {
  // Commands that change under the pointer are not accepted by the click that was meant for the earlier ones.
  const { ref, guard } = usePressGuard(found.digest);
  const isSuggested = found.state === 'suggested';
  return (
    <>
      <p>{isSuggested ? `Suggested from ${found.source}:` : `From ${file}:`}</p>
      <dl className={styles.list}>
        {listScripts(found.commands).map(([name, command]) => (
          <Fragment key={name}>
            <dt>{name}</dt>
            <dd>{shownCommand(command)}</dd>
          </Fragment>
        ))}
      </dl>
      {found.notes.map((note) => (
        <p key={note} className={form.hint}>
          {note}
        </p>
      ))}
      {found.state === 'accepted' ? (
        <p className={form.hint}>You have accepted these commands.</p>
      ) : (
        <div ref={ref} className={styles.footer}>
          <p className={form.hint}>
            {isSuggested ? 'They run only if you save them.' : 'They run as you, once you accept them.'}
          </p>
          <Button {...guard(onAccept)}>{isSuggested ? `Save as ${COMMANDS_FILE}` : 'Accept commands'}</Button>
        </div>
      )}
    </>
  );
}
