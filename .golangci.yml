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
    # Imports go one way; docs/architecture.md has the picture. The leaf
    # packages internal/{group,hist,label,unit} are open to all but measure.
    depguard:
      rules:
        offline:
          files: ["!$test"]
          deny:
            - {pkg: net/http, desc: pgverdict works offline}
            - {pkg: net/smtp, desc: pgverdict sends no mail}
        measure:
          list-mode: strict
          files: ["**/measure/*.go", "!$test"]
          allow: [$gostd]
        standalone:
          files: ["**/internal/source/**", "**/internal/stat/**", "**/internal/unit/**", "**/internal/group/**", "!$test"]
          deny:
            - {pkg: github.com/pgverdict/pgverdict, desc: this package imports nothing of ours}
        leaves:
          list-mode: lax
          files: ["**/internal/hist/**", "**/internal/label/**", "!$test"]
          allow: [github.com/pgverdict/pgverdict/measure]
          deny:
            - {pkg: github.com/pgverdict/pgverdict, desc: a leaf imports only measure}
        parse:
          files: ["**/parse/**", "!$test"]
          deny:
            - {pkg: github.com/pgverdict/pgverdict/compare, desc: parse comes before compare}
            - {pkg: github.com/pgverdict/pgverdict/report, desc: parse comes before report}
            - {pkg: github.com/pgverdict/pgverdict/internal/stat, desc: only compare judges}
        compare:
          files: ["**/compare/**", "!$test"]
          deny:
            - {pkg: github.com/pgverdict/pgverdict/parse, desc: only parse knows input formats}
            - {pkg: github.com/pgverdict/pgverdict/report, desc: compare comes before report}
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
