version: "2"
run:
  tests: true
linters:
  default: standard
  enable:
    - copyloopvar
    - errorlint
    - exhaustive
    - gocritic
    - gosec
    - intrange
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usetesting
  settings:
    exhaustive:
      default-signifies-exhaustive: true
      ignore-enum-types: protowire.Number
    nolintlint:
      require-explanation: true
      require-specific: true
    gosec:
      excludes:
        # Opening the files and running the adb that the user names is the program's job.
        - G204
        - G304
        - G702
        - G703
  exclusions:
    rules:
      # Tests want repeatable random numbers, and a stand-in adb that can be run.
      - path: _test\.go
        linters: [gosec]
        text: "G404|G306"
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
