#!/usr/bin/env python3
"""Stands in for Hermes Agent, from its plugin and hook guides. With HERMES_BUILD=older it lacks on_human_input_*."""
import argparse
import importlib.util
import json
import os
import select
import subprocess
import sys
import tty
import uuid
from collections import namedtuple
from pathlib import Path

HOME = Path(os.environ.get("HERMES_HOME") or Path.home() / ".hermes")
EVENTS = """pre_llm_call post_llm_call pre_tool_call post_tool_call pre_approval_request post_approval_response
    on_session_start on_session_end on_session_reset on_session_finalize subagent_start subagent_stop
    api_request_error""".split()
if os.environ.get("HERMES_BUILD") != "older":
    EVENTS += ["on_human_input_request", "on_human_input_resolved"]

callbacks = []
transports = {}


class Interrupted(Exception):
    pass


class Context:
    def register_hook(self, event, callback):
        if event not in EVENTS:
            raise ValueError(f"unknown hook {event}")
        callbacks.append((event, callback))

    def register_approval_transport(self, name, present):
        transports[name] = present


Decision = namedtuple("Decision", "request_id choice")


class Request(namedtuple("Request", "request_id command description timeout_seconds allowed_choices")):
    def respond(self, choice):
        return Decision(self.request_id, choice)


def read_yaml(file):
    """Python has no YAML of its own, so this borrows the project's."""
    if not file.exists():
        return {}
    script = "JSON.stringify(require('yaml').parse(fs.readFileSync(0, 'utf8')))"
    output = subprocess.check_output(["node", "-p", script], input=file.read_bytes(), cwd=Path(__file__).resolve().parent)
    return json.loads(output) or {}


def load_plugins():
    plugins = config.get("plugins") or {}
    for manifest in HOME.glob("plugins/*/plugin.yaml"):
        name = read_yaml(manifest)["name"]
        if name in (plugins.get("enabled") or []) and name not in (plugins.get("disabled") or []):
            spec = importlib.util.spec_from_file_location(name, manifest.with_name("__init__.py"))
            module = importlib.util.module_from_spec(spec)
            spec.loader.exec_module(module)
            module.register(Context())


def fire(event, **fields):
    for name, callback in callbacks:
        # Arguments grow over time, and a string that is returned would be added to the user's message.
        if name == event and callback(**fields, added_later=True) is not None:
            print(f"Hook failed: {event}")


def key(timeout=None):
    pressed = os.read(0, 1) if select.select([0], [], [], timeout)[0] else b""
    if pressed == b"\x1b":
        raise Interrupted
    return pressed


def work(what):
    """Lasts until the test makes the file `release`, or the user presses Esc."""
    print(what)
    while not os.path.exists("release"):
        key(0.02)
    os.remove("release")


def confirm(kind, prompt, shown):
    request_id = str(uuid.uuid4())
    fire("on_human_input_request", kind=kind, request_id=request_id, prompt=prompt, session_id=session)
    print(shown)
    accepted = key() == b"\n"
    fire("on_human_input_resolved", request_id=request_id, outcome="answered", session_id=session)
    return accepted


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
    """A command that the user is not asked about is put to a model, through the same pair of hooks."""
    approval = dict(command=command, description="risky", session_key=session, surface="cli" if asks else "smart")
    fire("pre_approval_request", **approval)
    allowed = not asks or approved(command)
    fire("post_approval_response", **approval, choice="once" if allowed else "deny")
    if not allowed:
        raise Interrupted
    fire("api_request_error", session_id=session, error="retried")
    work("Running the command")
    fire("post_tool_call", session_id=session, tool_name="terminal", status="ok")


def delegate():
    child = str(uuid.uuid4())
    fire("subagent_start", parent_session_id=session, child_session_id=child)
    fire("pre_llm_call", session_id=child, turn_id=child, platform="cli", parent_session_id=session)
    fire("on_session_end", session_id=child, completed=True, failed=False, interrupted=False)
    work("The child works on")
    fire("subagent_stop", parent_session_id=session, child_session_id=child)


def fail():
    fire("api_request_error", session_id=session, error="Connection failed")
    raise ConnectionError


TURNS = {
    "work": lambda: shell("npm test", asks=False),
    "approve": lambda: shell("rm -r build", asks=True),
    "question": lambda: confirm("clarify", "Which colour?", "Which colour?"),
    "delegate": delegate,
    "fail": fail,
}


def play(prompt):
    turn = dict(session_id=session, turn_id=str(uuid.uuid4()), platform="cli")
    fire("pre_llm_call", **turn, parent_session_id="", user_message=prompt)
    ending = dict(completed=False, failed=False, interrupted=False)
    try:
        TURNS[prompt]()
        fire("post_llm_call", **turn, assistant_response="All done.")
        ending.update(completed=True, turn_exit_reason="text_response")
    except Interrupted:
        ending.update(interrupted=True, turn_exit_reason="interrupted_by_user")
    except ConnectionError:
        ending.update(failed=True, turn_exit_reason="all_retries_exhausted")
    fire("on_session_end", **turn, **ending)


parser = argparse.ArgumentParser()
parser.add_argument("--version", action="version", version="Hermes Agent v0.21.0")
parser.add_argument("--resume")
resumed = parser.parse_args().resume
session = resumed or str(uuid.uuid4())

config = read_yaml(HOME / "config.yaml")
load_plugins()
tty.setcbreak(0)
print("Resumed" if resumed else "Began", session)
for number in range(1, sys.maxsize):
    print(f"Ready for prompt {number}.")
    line = b""
    while not line.endswith(b"\n"):
        line += os.read(0, 1)
    if line == b"/quit\n":
        break
    if number == 1 and not resumed:
        fire("on_session_start", session_id=session, platform="cli")
    play(line.decode().strip())
fire("on_session_end", session_id=session)
fire("on_session_finalize", session_id=session)
