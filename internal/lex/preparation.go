package lex

import (
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/regexp"
)

// NamesPreparation reports whether a file's name or a heading says that its
// output only prepares the measured runs: a warm-up, or the loading of data.
//
//	warmup-2, Warm up run, master_prewarm, initdb, load-data    yes
//	setup_1, workload, high load, load test, warm cache         no
//	after warm-up, no_warmup, warmup=30                         no
func NamesPreparation(name string) bool { return namesPreparation(name) }

var namesPreparation = group.Memo(func(name string) bool {
	words := strings.Join(Words(assignment.ReplaceAllString(name, " ")), " ")
	if warmUp.MatchString(words) {
		return !besideWarmUp.MatchString(words)
	}
	return loading.MatchString(words)
})

// NamesWarmUp reports a preparation that cannot be a benchmark's own name, as "load" and "prewarm" can.
func NamesWarmUp(name string) bool {
	return NamesPreparation(name) && plainWarmUp.MatchString(strings.Join(Words(name), " "))
}

const warmUpWords = `(?:warm(?:ing)? ?ups?|pre ?warm(?:ing)?|warming (?:the )?(?:caches?|buffers)|ramp ?up|burn ?in)`

var (
	assignment  = regexp.MustCompile(`[\w.-]+=[^\s=]+`)
	plainWarmUp = regexp.MustCompile(`\b(?:warm(?:ing)? ?up|warming|ramp ?up|burn ?in)`)
	warmUp      = regexp.MustCompile(`\b` + warmUpWords + `\d*\b`)
	// besideWarmUp names what follows a warm-up, or does without one.
	besideWarmUp = regexp.MustCompile(`\b(?:no|not|non|without|with|after|post|skip|skipped|skipping|excluding|including|incl|plus|and|end of)` +
		`(?: (?:a|an|the|any|pg|\d+[a-z]*|s|secs?|min|seconds?|minutes?))* ` + warmUpWords + `|` +
		warmUpWords + ` (?:is |was )?(?:done|complete|completed|finished|over|ended|skipped|excluded|on|off|and|then)\b`)
	// loading must be the whole name, since its words also describe benchmarks: "bulk load", "setup 2".
	loading = regexp.MustCompile(`^(?:(?:pgbench|data|db|database|schema|tables?|initial) )?` +
		`(?:init|initdb|initiali[sz](?:e|ing|ation)|(?:pre)?load(?:ing)?|set(?:ting)? ?up|populat(?:e|ing|ion)|prepar(?:e|ing|ation))` +
		`(?: (?:the|of|pgbench|data|dataset|db|database|schema|tables?|phase|step|output|log))*$`)
)
