name: Tests

on: [push, pull_request]

permissions:
  contents: read

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: ubuntu-latest, python: "3.11" }
          - { system: windows-latest, python: "3.11" }
          - { system: windows-latest, python: "3.14" }
          - { system: macos-latest, python: "3.14" }
          - { system: macos-15-intel, python: "3.13" }
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - if: runner.os == 'Windows'
        run: Add-Content $env:GITHUB_ENV "MIXLDA_CHROMIUM=C:\Program Files\Google\Chrome\Application\chrome.exe"
      - if: runner.os == 'macOS'
        run: echo "MIXLDA_CHROMIUM=/Applications/Google Chrome.app/Contents/MacOS/Google Chrome" >> "$GITHUB_ENV"
      - run: python run.py test
