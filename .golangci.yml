version: "2"
run:
  tests: true
  allow-parallel-runners: true
formatters:
  enable: [gofmt]
linters:
  default: standard
  enable: [depguard, errorlint, gocritic, misspell, nilerr, revive, unconvert, unparam]
  settings:
    revive:
      rules:
        - name: exported
        - name: package-comments
        - name: error-strings
        - name: indent-error-flow
        - name: var-naming
    # Imports go one way; docs/architecture.md has the picture.
    depguard:
      rules:
        offline:
          files: ["!$test"]
          deny:
            - {pkg: net/http, desc: pgverdict works offline}
            - {pkg: net/smtp, desc: pgverdict sends no mail}
        processes:
          files: ["!**/internal/collect/**", "!**/internal/tools/**", "!**/internal/browsertest/**", "!$test"]
          deny:
            - {pkg: os/exec, desc: only collect starts a process}
        measure:
          list-mode: strict
          files: ["**/measure/*.go", "!$test"]
          allow: [$gostd]
        basic:
          files: ["**/internal/group/**", "**/internal/regexp/**", "**/internal/memory/**", "**/internal/scratch/**", "!$test"]
          deny:
            - {pkg: github.com/pgverdict/pgverdict, desc: this package imports nothing of ours}
        expressions:
          files: ["!**/internal/regexp/**", "!**/internal/tools/**", "!$test"]
          deny:
            - {pkg: regexp$, desc: internal/regexp compiles at first use and fails sooner}
        standalone:
          list-mode: lax
          files: ["**/internal/source/**", "**/internal/stat/**", "**/internal/unit/**", "**/internal/lex/**", "!$test"]
          allow: [github.com/pgverdict/pgverdict/internal/group, github.com/pgverdict/pgverdict/internal/regexp, github.com/pgverdict/pgverdict/internal/scratch]
          deny:
            - {pkg: github.com/pgverdict/pgverdict, desc: this package knows nothing of the model}
        leaves:
          list-mode: lax
          files: ["**/internal/hist/**", "**/internal/label/**", "**/internal/note/**", "!$test"]
          allow: [github.com/pgverdict/pgverdict/measure, github.com/pgverdict/pgverdict/internal/regexp]
          deny:
            - {pkg: github.com/pgverdict/pgverdict, desc: a leaf knows only the model}
        shared:
          files: ["**/internal/metric/**", "**/internal/sets/**", "**/internal/phrase/**", "**/internal/hide/**", "!$test"]
          deny:
            - {pkg: github.com/pgverdict/pgverdict/parse, desc: what all stages share imports none of them}
            - {pkg: github.com/pgverdict/pgverdict/compare, desc: what all stages share imports none of them}
            - {pkg: github.com/pgverdict/pgverdict/report, desc: what all stages share imports none of them}
        parse:
          files: ["**/parse/**", "!$test"]
          deny:
            - {pkg: github.com/pgverdict/pgverdict/compare, desc: parse comes before compare}
            - {pkg: github.com/pgverdict/pgverdict/report, desc: parse comes before report}
            - {pkg: github.com/pgverdict/pgverdict/internal/stat, desc: only compare judges}
        joining:
          files: ["**/parse/internal/assemble/**", "**/parse/internal/block/**", "**/parse/internal/cause/**", "**/parse/internal/clock/**", "**/parse/internal/cumulative/**", "**/parse/internal/figure/**", "**/parse/internal/ledger/**", "**/parse/internal/pace/**", "**/parse/internal/paths/**", "**/parse/internal/positions/**", "**/parse/internal/stored/**", "**/parse/internal/table/**", "**/parse/internal/text/**", "**/parse/internal/witness/**", "!$test"]
          deny:
            - {pkg: github.com/pgverdict/pgverdict/parse/internal/read/, desc: only parse and other readers call a reader}
        compare:
          files: ["**/compare/**", "!$test"]
          deny:
            - {pkg: github.com/pgverdict/pgverdict/parse, desc: only parse knows input formats}
            - {pkg: github.com/pgverdict/pgverdict/report, desc: compare comes before report}
        judge:
          files: ["**/compare/internal/judge/**", "!$test"]
          deny:
            - {pkg: github.com/pgverdict/pgverdict/compare/internal/wording, desc: judge returns reasons and writes no sentence}
            - {pkg: github.com/pgverdict/pgverdict/internal/phrase, desc: judge returns reasons and writes no sentence}
            - {pkg: github.com/pgverdict/pgverdict/internal/note, desc: judge returns reasons and writes no sentence}
        report:
          files: ["**/report/**", "!$test"]
          deny:
            - {pkg: github.com/pgverdict/pgverdict/parse, desc: only parse knows input formats}
            - {pkg: github.com/pgverdict/pgverdict/internal/stat, desc: no renderer computes a statistic}
        libraries:
          files: ["**/parse/**", "**/compare/**", "**/report/**", "!$test"]
          deny:
            - {pkg: github.com/pgverdict/pgverdict/internal/cli, desc: only cmd imports cli}
            - {pkg: github.com/pgverdict/pgverdict/internal/source, desc: only cli opens files}
        main:
          list-mode: lax
          files: ["**/cmd/pgverdict/**", "!$test"]
          allow: [github.com/pgverdict/pgverdict/internal/cli]
          deny:
            - {pkg: github.com/pgverdict/pgverdict, desc: main only calls cli}
        statistics:
          files: ["!**/internal/stat/**", "!$test"]
          deny:
            - {pkg: github.com/montanaflynn/stats, desc: go through internal/stat}
            - {pkg: github.com/aclements/go-moremath, desc: go through internal/stat}
        charts:
          files: ["!**/report/internal/chart/**", "!$test"]
          deny:
            - {pkg: github.com/go-echarts, desc: go through report/internal/chart}
