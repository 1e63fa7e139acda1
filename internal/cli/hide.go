package cli

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/hide"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/measure"
)

// hideSecrets hides the constants of the set and of its history together, so that their numbers agree.
// The options that name statements, and the arguments that a report prints, then get the hidden names.
func (c *call) hideSecrets(set, history *measure.Set) error {
	all := []*measure.Set{set}
	if history != nil {
		all = append(all, history)
		if slices.ContainsFunc(all, hide.LacksConstants) {
			return fmt.Errorf("--history: %w", hide.ErrUnpairable)
		}
	}
	r := renaming{arguments: map[string]string{}}
	if c.flags.parse.HideConstants {
		r.names = hide.ConstantsIn(hide.Together, all...)
	}
	r.renameOptions(&c.flags.compare)
	c.args = slices.Clone(c.args)
	for i, arg := range c.args {
		c.args[i] = r.argument(arg)
	}
	return r.err
}

type renaming struct {
	names hide.Names
	// arguments maps the values of flags to what they became.
	arguments map[string]string
	err       error
}

// selector is one LABEL=VALUE between the braces of a budget.
var selector = regexp.MustCompile(`([{,]\s*([^{},=]+?)\s*=\s*)([^,}]*[^,}\s])`)

func (r *renaming) renameOptions(options *compare.Options) {
	rename := func(given *string, renamed string) { r.arguments[*given], *given = renamed, renamed }
	if options.Base != "" {
		rename(&options.Base, r.value("", options.Base))
	}
	for i, filter := range options.Where {
		if name, value, found := strings.Cut(filter, "="); found {
			rename(&options.Where[i], name+"="+r.value(strings.Trim(name, " !"), value))
		}
	}
	for i, limit := range options.Limits {
		rename(&options.Limits[i], selector.ReplaceAllStringFunc(limit, func(pair string) string {
			m := selector.FindStringSubmatch(pair)
			given := strings.Trim(m[3], `"'`)
			if renamed := r.value(strings.Trim(m[2], " !"), given); renamed != given {
				return m[1] + strings.ReplaceAll(renamed, ",", "*") // a comma would end the value
			}
			return pair
		}))
	}
	for i, rule := range options.Rules {
		options.Rules[i].Labels = label.Merge(rule.Labels)
		for _, name := range slices.Sorted(maps.Keys(rule.Labels)) {
			options.Rules[i].Labels[name] = r.value(name, rule.Labels[name])
		}
	}
}

func (r *renaming) value(name, given string) string {
	renamed, err := r.names.Select(name, strings.TrimSpace(given))
	r.err = errors.Join(r.err, err)
	if renamed == strings.TrimSpace(given) {
		return given
	}
	return renamed
}

func (r *renaming) argument(arg string) string {
	if renamed, known := r.arguments[arg]; known {
		return renamed
	}
	if flag, value, found := strings.Cut(arg, "="); found && strings.HasPrefix(flag, "--") {
		return flag + "=" + r.argument(value)
	}
	return hide.Passwords(arg)
}
