// Shell completions. Each shell's script only passes the typed words to `codemux`, so the script stays correct when the
// commands change.
import { Argument, type Command } from 'commander';
import { asTitle } from '../protocol/text';
import { say } from './output';
import { suggest } from './suggestions';

const SCRIPTS: Record<string, string> = {
  // Bash breaks words at colons, as in w1:p1. So the script splits the line again itself, and cuts the part before the
  // colon off each completion.
  bash: `_codemux() {
  local line=\${COMP_LINE:0:COMP_POINT} words value rest typed
  read -a words <<<"$line"
  [[ $line == *[!\\\\][[:space:]] ]] && words+=('')
  typed=\${words[\${#words[@]}-1]}
  COMPREPLY=()
  while IFS=$'\\t' read -r value rest; do
    [[ $typed == *:* && $COMP_WORDBREAKS == *:* ]] && value=\${value#"\${typed%:*}:"}
    COMPREPLY+=("$(printf %q "$value")")
  done < <(codemux suggest -- "\${words[@]:1}" 2>/dev/null)
}
complete -o default -F _codemux codemux`,

  zsh: `#compdef codemux
_codemux() {
  local -a found
  local value description
  while IFS=$'\\t' read -r value description; do
    found+=("\${\${value//\\\\/\\\\\\\\}//:/\\\\:}\${description:+:$description}")
  done < <(codemux suggest -- "\${(@Q)words[2,CURRENT]}" 2>/dev/null)
  _describe codemux found || _files
}
if [[ $funcstack[1] == _codemux ]]; then _codemux; else compdef _codemux codemux; fi`,

  fish: `function __codemux_suggest
    set -l typed (commandline -ct | string unescape)
    set -l found (codemux suggest -- (commandline -opc)[2..] "$typed" 2>/dev/null)
    if set -q found[1]
        printf '%s\\n' $found
    else
        __fish_complete_path "$typed"
    end
end
complete -c codemux -f -a '(__codemux_suggest)'`,
};

export function addCompletionCommands(program: Command): void {
  program
    .command('completions')
    .description('print the script that completes commands, options and targets in a shell')
    .addArgument(new Argument('<shell>').choices(Object.keys(SCRIPTS)))
    .action((shell: string) => say(SCRIPTS[shell] ?? ''));
  program
    .command('suggest', { hidden: true })
    .argument('[words...]')
    .action(async (words: string[]) => {
      for (const [value, description = ''] of await suggest(program, words)) say(`${value}\t${asTitle(description)}`);
    });
}
