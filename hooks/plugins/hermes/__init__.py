"""Tells Codemux what Hermes is doing. It only listens, and does nothing where Codemux is absent.

`codemux hooks uninstall hermes` removes it.
"""

import atexit
import json
import os
import queue
import subprocess
import threading

ASKS = False
# Not pre_tool_call: a callback that fails there blocks the tool.
EVENTS = (
    "pre_llm_call post_llm_call post_tool_call subagent_start on_human_input_request on_human_input_resolved "
    "pre_approval_request post_approval_response on_session_end on_session_reset on_session_finalize"
).split()
# The other arguments may hold the whole conversation.
FIELDS = (
    "session_id parent_session_id child_session_id platform user_message assistant_response kind request_id prompt "
    "command surface completed failed interrupted turn_exit_reason"
).split()
PATIENCE_SECONDS = 3

_pending = queue.SimpleQueue()


def _notify(payload):
    folder = os.path.join(os.environ.get("CODEMUX_HOME") or os.path.expanduser("~/.codemux"), "hooks")
    script = os.path.join(folder, "notify.sh")
    wanted = os.environ.get("CODEMUX_SESSION_ID") or os.path.exists(os.path.join(folder, "everywhere", "hermes"))
    if wanted and os.path.exists(script):
        body = json.dumps(payload, default=str).encode()
        subprocess.run(["/bin/sh", script, "hermes"], input=body, capture_output=True, timeout=PATIENCE_SECONDS)


def _send_pending():
    for payload in iter(_pending.get, None):
        try:
            _notify(payload)
        except Exception:
            pass  # Whatever went wrong, Hermes carries on as if there were no plugin.


def _listener(event):
    # It returns nothing: Hermes would add a string to the user's message.
    def listen(**arguments):
        _pending.put({"hook_event_name": event, **{name: arguments.get(name) for name in FIELDS}})

    return listen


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
    _pending.put({"hook_event_name": "plugin_loaded"})
