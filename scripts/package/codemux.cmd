@echo off
rem The packaged app's `codemux` command. It runs on the app's own runtime, so it needs no Node.
setlocal
set ELECTRON_RUN_AS_NODE=1
"%~dp0..\Codemux.exe" "%~dp0..\resources\app.asar\dist\cli.cjs" %*
