@echo off
rem Double-click this file to open MixLDA on Windows.
setlocal
set python=py -3
%python% --version >nul 2>nul
if errorlevel 1 set python=python
%python% --version >nul 2>nul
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
