"""Tells Codemux what Hermes is doing. With ASKS it is also an approval transport.

It does nothing where Codemux is absent. `codemux hooks uninstall hermes` removes it.
"""

import atexit
import json
import os
import queue
import subprocess
import threading
import time

ASKS = False
# Not pre_tool_call: a callback that fails there blocks the tool.
EVENTS = (
    "pre_llm_call post_llm_call post_tool_call subagent_start on_human_input_request on_human_input_resolved "
    "pre_approval_request post_approval_response on_session_end on_session_reset on_session_finalize "
    "subagent_stop pre_api_request api_request_error"
).split()
# The other arguments may hold the whole conversation.
FIELDS = (
    "session_id parent_session_id child_session_id platform user_message assistant_response kind request_id prompt "
    "command surface completed failed interrupted turn_exit_reason "
    "tool_name child_goal error status_code reason retryable retry_count max_retries"
).split()
PATIENCE_SECONDS = 3

_pending = queue.SimpleQueue()
# The processes that wait for the user's answer, each with its command.
_waiting = {}
# The sessions whose latest request to the provider has failed.
_failing = set()


def _in_home(*parts):
    return os.path.join(os.environ.get("CODEMUX_HOME") or os.path.expanduser("~/.codemux"), *parts)


def _is_wanted():
    return os.environ.get("CODEMUX_SESSION_ID") or os.path.exists(_in_home("hooks", "everywhere", "hermes"))


def _notify(payload):
    script = _in_home("hooks", "notify.sh")
    if _is_wanted() and os.path.exists(script):
        body = json.dumps(payload, default=str).encode()
        subprocess.run(["/bin/sh", script, "hermes"], input=body, capture_output=True, timeout=PATIENCE_SECONDS)


def _send_pending():
    for item in iter(_pending.get, None):
        try:
            item() if callable(item) else _notify(item)
        except Exception:
            pass  # Whatever went wrong, Hermes carries on as if there were no plugin.


def _is_news(event, session):
    """A request to the provider matters only after a failed one: it shows that Hermes has not given up."""
    if event == "api_request_error":
        _failing.add(session)
    elif event == "pre_api_request":
        if session not in _failing:
            return False
        _failing.discard(session)
    return True


def _listener(event):
    # It returns nothing: Hermes would add a string to the user's message.
    def listen(**arguments):
        if not _is_news(event, arguments.get("session_id")):
            return
        _pending.put({"hook_event_name": event, **{name: arguments.get(name) for name in FIELDS}})
        # A transport is not told when Hermes stops waiting for it.
        for asker, command in list(_waiting.items()):
            if event == "post_approval_response" and command == arguments.get("command"):
                asker.kill()

    return listen


def _ask(payload, seconds):
    """Gives what Codemux printed, which is the user's decision or nothing."""
    told = threading.Event()
    _pending.put(payload)
    _pending.put(told.set)
    began = time.monotonic()
    told.wait(PATIENCE_SECONDS)
    arguments = [_in_home("bin", "codemux"), "take-request", "hermes", str(int(seconds - (time.monotonic() - began)))]
    with subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as asker:
        _waiting[asker] = payload["command"]
        try:
            return asker.communicate(json.dumps(payload).encode(), timeout=seconds)[0]
        finally:
            del _waiting[asker]
            asker.kill()


def _present(request):
    """Raises unless the user has answered, upon which Hermes falls back to its own prompt."""
    if not (_is_wanted() and os.path.exists(_in_home("hooks", "active-port"))):
        raise RuntimeError("Codemux is not there to ask")
    about = {"request_id": request.request_id, "command": request.command, "cwd": os.getcwd()}
    details = {"description": request.description, "allowed_choices": list(request.allowed_choices)}
    try:
        printed = _ask({"hook_event_name": "transport_request", **about, **details}, request.timeout_seconds)
    finally:
        _pending.put({"hook_event_name": "transport_ended", **about})
    if not printed:
        raise RuntimeError("nobody answered in Codemux")
    return request.respond(json.loads(printed)["choice"])


def register(ctx):
    # Hermes waits for each callback, so a thread does the sending.
    sender = threading.Thread(target=_send_pending, name="codemux", daemon=True)
    sender.start()

    @atexit.register
    def flush():
        _pending.put(None)
        sender.join(PATIENCE_SECONDS)

    for event in EVENTS:
        try:
            ctx.register_hook(event, _listener(event))
        except Exception:
            pass  # An older Hermes may not know this event.
    if ASKS and hasattr(ctx, "register_approval_transport"):
        ctx.register_approval_transport("codemux", _present)
    _pending.put({"hook_event_name": "plugin_loaded"})
