# notify.ps1 AGENT [EVENT]: the Windows twin of notify.sh, for Windows PowerShell 5.1 and PowerShell 7.
#
# It must never disturb the agent, so it prints nothing, reads all of its input, gives up within two seconds and exits 0.
# Codemux keeps this file up to date unless you edit it; `codemux hooks install --force` puts it back.
param([string]$Agent, [string]$EventName)

$ErrorActionPreference = 'Stop'
$clock = [Diagnostics.Stopwatch]::StartNew()

function Wait-InTime([Threading.Tasks.Task]$Task, [int]$Deadline = 1800) {
  if (-not $Task.Wait([int][Math]::Max(0, $Deadline - $clock.ElapsedMilliseconds))) { throw 'out of time' }
}

# A keeper holds the terminals, and keeps their events while the app is away. This gives the port and the secret of the
# keeper that holds this pane, or else of any: a shared daemon may have the variables of a pane that has since been closed.
function Find-Keeper([string]$Session) {
  if (-not [IO.Directory]::Exists("$PSScriptRoot/keepers")) { return }
  $found = $null
  foreach ($file in [IO.Directory]::GetFiles("$PSScriptRoot/keepers") -match '\d$') {
    try {
      $address, $terminals = [IO.File]::ReadAllLines($file)
      $format, $port, $secret, $keeperPid, $null = $address.Split(' ')
      if ($format -ne '1') { continue }
      $null = [Diagnostics.Process]::GetProcessById([int]$keeperPid)
      $found = [int]$port, $secret
      if (" $terminals ".Contains(" $Session ")) { break }
    } catch {
      # This keeper has ended.
    }
  }
  $found
}

try {
  # Bytes, not text: the console's code page would garble UTF-8.
  $body = [IO.MemoryStream]::new()
  Wait-InTime ([Console]::OpenStandardInput().CopyToAsync($body)) 1000

  $session = if ($env:CODEMUX_HOOK_PORT) { $env:CODEMUX_SESSION_ID }
  if (-not $session -and -not [IO.File]::Exists("$PSScriptRoot/everywhere/$Agent")) { exit 0 }
  # The variables that the agents' adapters read. Codemux fills in the list when it writes this file.
  $variables = "@VARIABLES@"
  if ("$Agent$EventName$session$variables" -match '\p{Cc}') { exit 0 }

  $port, $secret = if ($session) { Find-Keeper $session }
  if (-not $port) {
    $format, $secret, $appPid, $null = [IO.File]::ReadAllText("$PSScriptRoot/secret").Split(' ')
    if ($format -ne '1') { exit 0 }
    # Throws for an app that was killed: it leaves its files behind, and anybody may own its port by now.
    $null = [Diagnostics.Process]::GetProcessById([int]$appPid)
    $port = [int][IO.File]::ReadAllText("$PSScriptRoot/active-port")
  }

  $head = [Text.Encoding]::UTF8.GetBytes((@(
    "POST /hooks/$Agent HTTP/1.1"
    "Host: 127.0.0.1:$port"
    "Authorization: Bearer $secret"
    "Codemux-Session: $session"
    "Codemux-Event: $EventName"
    "Codemux-Pid: $PID"
    "Codemux-Env: $variables"
    'Content-Type: application/json'
    'Connection: close'
    "Content-Length: $($body.Length)"
  ) -join "`r`n") + "`r`n`r`n")

  # A plain socket knows no proxy.
  $client = [Net.Sockets.TcpClient]::new()
  Wait-InTime ($client.ConnectAsync([Net.IPAddress]::Loopback, $port))
  $stream = $client.GetStream()
  Wait-InTime ($stream.WriteAsync($head, 0, $head.Length))
  Wait-InTime ($stream.WriteAsync($body.GetBuffer(), 0, [int]$body.Length))
  # Waiting for the reply keeps an agent's events in order.
  Wait-InTime ($stream.ReadAsync([byte[]]::new(1), 0, 1))
} catch {
  # Whatever went wrong, the agent carries on as if there were no hook.
}
exit 0
