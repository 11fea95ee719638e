@echo off
rem Double-click this file to open MixLDA on Windows.
setlocal
set python=python
py -3 -c "" >nul 2>nul && set python=py -3
%python% -c "" >nul 2>nul
if errorlevel 1 (
    echo MixLDA needs Python. Get the "Windows installer (64-bit)" from https://www.python.org/downloads/
    pause
    exit /b 1
)
%python% "%~dp0run.py" %*
if errorlevel 1 (
    pause
    exit /b 1
)
