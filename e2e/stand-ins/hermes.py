#!/usr/bin/env python3
"""Stands in for Hermes Agent. Which hooks fire, when, and with what, follows these files of its source:

- hermes_cli/_parser.py: `chat -q` stays open on a terminal, and `-z`, `--oneshot` and `-Q` do not.
- agent/turn_api_error.py: a turn that ends in a provider's error, or in an interrupt between attempts, returns
  before `on_session_end`. A fallback may follow even an error that is not retryable.
- tools/delegate_tool*.py: a delegation returns at once, and its result comes back as a prompt.

With HERMES_BUILD=older it lacks on_human_input_*.
"""
import argparse
import importlib.util
import json
import os
import select
import signal
import subprocess
import sys
import tty
import uuid
from collections import namedtuple
from pathlib import Path

MAX_RETRIES = 3
POLL_SECONDS = 0.02
MISSING_EVENTS = ("on_human_input_request", "on_human_input_resolved") if os.environ.get("HERMES_BUILD") else ()

callbacks = []
transports = {}
# The session ids of the subagents that run in the background.
children = []


class Interrupted(Exception):
    pass


class Abandoned(Exception):
    """The turn is over, and no hook says so."""


class Context:
    def register_hook(self, event, callback):
        callbacks.append((event, callback))

    def register_approval_transport(self, name, present):
        transports[name] = present


Decision = namedtuple("Decision", "request_id choice")


class Request(namedtuple("Request", "request_id command description timeout_seconds allowed_choices")):
    def respond(self, choice):
        return Decision(self.request_id, choice)


def find_home():
    home = Path(os.environ.get("HERMES_HOME") or Path.home() / ".hermes")
    chosen = home / "active_profile"
    profile = chosen.read_text().strip() if chosen.exists() and home.parent.name != "profiles" else ""
    return home if profile in ("", "default") else home / "profiles" / profile


def read_yaml(file):
    """Python has no YAML of its own, so this borrows the project's."""
    if not file.exists():
        return {}
    script = "JSON.stringify(require('yaml').parse(fs.readFileSync(0, 'utf8')))"
    output = subprocess.check_output(["node", "-p", script], input=file.read_bytes(), cwd=Path(__file__).resolve().parent)
    return json.loads(output) or {}


def load_plugins():
    plugins = config.get("plugins") or {}
    for manifest in home.glob("plugins/*/plugin.yaml"):
        name = read_yaml(manifest)["name"]
        if name in (plugins.get("enabled") or []) and name not in (plugins.get("disabled") or []):
            spec = importlib.util.spec_from_file_location(name, manifest.with_name("__init__.py"))
            module = importlib.util.module_from_spec(spec)
            spec.loader.exec_module(module)
            module.register(Context())


def fire(event, **fields):
    for name, callback in callbacks:
        # A string that is returned would be added to the user's message.
        if name == event and event not in MISSING_EVENTS:
            if callback(**fields, telemetry_schema_version="hermes.observer.v1") is not None:
                print(f"Hook failed: {event}")


def key(timeout=None):
    return os.read(0, 1) if select.select([0], [], [], timeout)[0] else b""


def interrupt(*_):
    raise Interrupted


def is_released():
    found = os.path.exists("release")
    if found:
        os.remove("release")
    return found


def work(what):
    """Lasts until the test makes the file `release`, or the user presses Ctrl+C."""
    print(what)
    while not is_released():
        key(POLL_SECONDS)


def confirm(kind, prompt, shown):
    request = dict(request_id=str(uuid.uuid4()), kind=kind, session_id=session)
    fire("on_human_input_request", **request, prompt=prompt)
    try:
        print(shown)
        return key() == b"\n"
    finally:
        fire("on_human_input_resolved", **request, outcome="answered")


def approved(command):
    """A transport takes the place of the prompt. When it fails, only the fallback keeps that from being a denial."""
    settings = (config.get("security") or {}).get("approval") or {}
    if "transport" in settings:
        timeout = (config.get("approvals") or {}).get("timeout", 60)
        request = Request(str(uuid.uuid4()), command, "recursive delete", timeout, ("once", "session", "deny"))
        try:
            decision = transports[settings["transport"]](request)
            assert decision.request_id == request.request_id and decision.choice in request.allowed_choices
            return decision.choice != "deny"
        except Exception:
            if settings.get("transport_fallback") != "builtin":
                return False
    return confirm("approval", command, "Waiting for approval...")


def shell(command, asks):
    """A command that the user is not asked about is put to a model. After a refusal, the turn goes on."""
    approval = dict(command=command, description="risky", session_key=session, surface="cli" if asks else "smart")
    fire("pre_approval_request", **approval)
    allowed = False
    try:
        allowed = not asks or approved(command)
    finally:
        fire("post_approval_response", **approval, choice="once" if allowed else "deny")
    if allowed:
        work("Running the command")
    fire("post_tool_call", session_id=session, tool_name="terminal", status="ok" if allowed else "error")


def attempt(error=None, retry_count=0):
    """One request to the provider. `error` is its status code, Hermes's name for it, and whether it is retryable."""
    fire("pre_api_request", session_id=session, retry_count=retry_count)
    if not error:
        return fire("post_api_request", session_id=session, finish_reason="stop")
    status_code, reason, retryable = error
    fire(
        "api_request_error",
        session_id=session,
        error={"type": "APIStatusError", "message": f"HTTP {status_code}: {reason}"},
        **dict(status_code=status_code, reason=reason, retryable=retryable),
        **dict(retry_count=retry_count, max_retries=MAX_RETRIES),
    )


def fail():
    for retry_count in range(MAX_RETRIES):
        attempt((500, "server_error", True), retry_count)
    raise Abandoned


def back_off():
    attempt((429, "rate_limit", True))
    try:
        work("Waiting to retry")
    except Interrupted:
        raise Abandoned from None


def delegate():
    child = str(uuid.uuid4())
    fire("subagent_start", parent_session_id=session, child_session_id=child, child_goal="Look around")
    fire("pre_llm_call", session_id=child, platform="subagent", parent_session_id=session, user_message="Look around")
    fire("post_tool_call", session_id=session, tool_name="delegate_task", status="ok")
    children.append(child)


def finish_child():
    child = children.pop()
    fire("post_llm_call", session_id=child, assistant_response="Found it.")
    fire("on_session_end", session_id=child, completed=True, failed=False, interrupted=False)
    fire("subagent_stop", parent_session_id=session, child_session_id=child, child_status="completed")
    play("[ASYNC DELEGATION BATCH COMPLETE — deleg_1]\nFound it.")


TURNS = {
    "work": lambda: shell("npm test", asks=False),
    "approve": lambda: shell("rm -r build", asks=True),
    "question": lambda: confirm("clarify", "Which colour?", "Which colour?"),
    "delegate": delegate,
    "fail": fail,
    "back-off": back_off,
}


def play(prompt):
    turn = dict(session_id=session, turn_id=str(uuid.uuid4()), platform="cli")
    fire("pre_llm_call", **turn, parent_session_id="", user_message=prompt)
    signal.signal(signal.SIGINT, interrupt)
    try:
        TURNS.get(prompt, lambda: None)()
        attempt()
        fire("post_llm_call", **turn, assistant_response="All done.")
        ending = dict(completed=True, interrupted=False, turn_exit_reason="text_response(finish_reason=stop)")
    except Interrupted:
        ending = dict(completed=False, interrupted=True, turn_exit_reason="interrupted_by_user")
    except Abandoned:
        return
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
    fire("on_session_end", **turn, **ending, failed=False)


def read_prompt(number):
    ready = f"Ready for prompt {number}."
    print(f"{ready}\nThe child works on" if children else ready)
    line = b""
    while not line.endswith(b"\n"):
        line += key(POLL_SECONDS if children else None)
        if children and is_released():
            finish_child()
            print(ready)
    return line.decode().strip()


parser = argparse.ArgumentParser()
parser.add_argument("--version", action="version", version="Hermes Agent v0.21.0")
parser.add_argument("--resume", "-r")
parser.add_argument("-z", "--oneshot", dest="only_prompt")
chat = parser.add_subparsers().add_parser("chat")
chat.add_argument("-q", "--query")
chat.add_argument("-Q", "--quiet", "--oneshot", dest="exits", action="store_true")
parser.set_defaults(query=None, exits=False)
options = parser.parse_args()
session = options.resume or str(uuid.uuid4())

home = find_home()
config = read_yaml(home / "config.yaml")
load_plugins()
print("Resumed" if options.resume else "Began", session)
if options.only_prompt or options.query:
    play(options.only_prompt or options.query)
if not (options.only_prompt or options.exits) and os.isatty(0):
    tty.setcbreak(0)
    for number in range(1, sys.maxsize):
        prompt = read_prompt(number)
        if prompt == "/quit":
            break
        if number == 1 and not options.resume:
            fire("on_session_start", session_id=session, platform="cli")
        play(prompt)
fire("on_session_finalize", session_id=session)
