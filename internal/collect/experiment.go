// Package collect makes interleaved runs with the user's own psql and pgbench, and saves all that
// the other commands can use. No other package starts a process.
package collect

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pgverdict/pgverdict/internal/regexp"

	"github.com/google/shlex"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/hide"
	"github.com/pgverdict/pgverdict/internal/label"
)

// Experiment is what to run, as the flags spell it. It is saved in the folder, less its passwords.
type Experiment struct {
	// Variants are NAME=CONNINFO, OwnOptions NAME=OPTIONS, Sweeps NAME=VALUE,VALUE, and ServerLogs PATH or NAME=PATH.
	Variants   []string `json:"variant"`
	OwnOptions []string `json:"options,omitempty"`
	Sweeps     []string `json:"sweep,omitempty"`
	ServerLogs []string `json:"server_log,omitempty"`
	// Options are pgbench's, for all variants.
	Options      []string `json:"pgbench,omitempty"`
	SQL          string   `json:"sql,omitempty"`
	Before       string   `json:"before,omitempty"`
	Samplers     []string `json:"sample,omitempty"`
	Rounds       int      `json:"rounds,omitempty"`
	UntilSettled bool     `json:"until_settled,omitempty"`
	MarginPct    float64  `json:"margin_pct,omitempty"`
	NoWarmUp     bool     `json:"no_warm_up,omitempty"`
}

const defaultRounds = 5

// plan is an experiment that was checked and taken apart.
type plan struct {
	Experiment
	variants []*variant
	// cases has one without settings if nothing is swept.
	cases [][]setting
	// script is the content of the SQL file.
	script string
}

type variant struct {
	name       string
	connection connection
	load       loadOptions
	serverLog  string
	// application is the name of the load's sessions. Unless the user gave it, it is this experiment's alone.
	application string
}

// nameSessions gives the load a name that stays the same over a resume. Wait samples know pgbench's sessions by its start.
func (p *plan) nameSessions(began time.Time) {
	load, _ := p.load(p.round(1)[0], "")
	for _, v := range p.variants {
		v.application = cmp.Or(v.connection[applicationKey], fmt.Sprintf("%s-collect-%x", load.words[0], began.UnixMicro()))
	}
}

// setting is one value of a sweep.
type setting struct{ name, value string }

// A name becomes a folder, on any system. One that began with a dot would be hidden, and one with a dash an option.
var (
	folderName   = regexp.MustCompile(`^[\pL\pN_][\pL\pN_.+@-]{0,99}$`)
	sweptValue   = regexp.MustCompile(`^[\pL\pN_.+@-]{1,100}$`)
	variableName = regexp.MustCompile(`^[A-Za-z_]\w*$`)
)

func newPlan(e Experiment) (*plan, error) {
	p := &plan{Experiment: e, cases: [][]setting{nil}}
	for _, step := range []func() error{p.checkFlags, p.addVariants, p.addOptions, p.addSweeps, p.addServerLogs, p.readScript} {
		if err := step(); err != nil {
			return nil, hide.Error(err, false)
		}
	}
	return p, nil
}

func (p *plan) checkFlags() error {
	switch {
	case len(p.Variants) < 2:
		return errors.New("give two or more variants, the baseline first, as in --variant base=port=5432 --variant patched=port=5433")
	case p.UntilSettled && p.Rounds != 0:
		return errors.New("give --rounds or --until-settled, not both")
	case p.SQL != "" && len(p.Options)+len(p.OwnOptions) > 0:
		return errors.New("--sql runs psql in place of pgbench, so it takes none of pgbench's options")
	}
	for _, name := range p.Samplers {
		if !slices.Contains(Samplers(), name) {
			return fmt.Errorf("--sample %s: write one or more of %s", name, strings.Join(Samplers(), ", "))
		}
	}
	return nil
}

func (p *plan) addVariants() error {
	for _, given := range p.Variants {
		name, conninfo, found := strings.Cut(given, "=")
		switch {
		case !found:
			return fmt.Errorf("--variant %s: write NAME=CONNINFO, or NAME= for the server that psql reaches by itself", given)
		case !folderName.MatchString(name) || strings.EqualFold(name, experimentFile):
			return fmt.Errorf("--variant %q: a name becomes a folder, so write it in letters, digits and _.+@-, beginning with a letter or a digit", hide.Passwords(name))
		case slices.Contains([]string{"host", "port", "dbname", "user", "options", "service"}, name) && conninfo != "" && !strings.Contains(strings.Fields(conninfo + " .")[0], "="):
			return fmt.Errorf("--variant %s: the variant's name is missing; write --variant NAME=%s", given, given)
		case slices.ContainsFunc(p.variants, func(v *variant) bool { return strings.EqualFold(v.name, name) }):
			return fmt.Errorf("--variant %s: two variants have that name", name)
		}
		connection, err := parseConnection(conninfo)
		if err != nil {
			return fmt.Errorf("--variant %s: %w", name, err)
		}
		p.variants = append(p.variants, &variant{name: name, connection: connection})
	}
	return nil
}

func (p *plan) variantNamed(name string) *variant {
	if at := slices.IndexFunc(p.variants, func(v *variant) bool { return v.name == name }); at >= 0 {
		return p.variants[at]
	}
	return nil
}

func (p *plan) names() []string {
	return group.Map(p.variants, func(v *variant) string { return v.name })
}

func (p *plan) addOptions() (err error) {
	own := map[string][]string{}
	for _, given := range p.OwnOptions {
		name, text, _ := strings.Cut(given, "=")
		if p.variantNamed(name) == nil {
			return fmt.Errorf("--options %s: write NAME=OPTIONS, with one of the variants %s", given, strings.Join(p.names(), ", "))
		}
		words, err := shlex.Split(text)
		if err != nil {
			return fmt.Errorf("--options %s: a quote is not closed", given)
		}
		own[name] = append(own[name], words...)
	}
	for _, v := range p.variants {
		if v.load, err = parseLoadOptions(slices.Concat(p.Options, own[v.name])); err != nil {
			return err
		}
	}
	return nil
}

func (p *plan) addSweeps() error {
	const mostCases = 10_000
	for _, given := range p.Sweeps {
		name, list, _ := strings.Cut(given, "=")
		values := strings.Split(list, ",")
		if err := p.checkSweep(name, values); err != nil {
			return fmt.Errorf("--sweep %s: %w", given, err)
		}
		if len(p.cases)*len(values) > mostCases {
			return fmt.Errorf("--sweep %s: that makes over %d cases", given, mostCases)
		}
		var crossed [][]setting
		for _, settings := range p.cases {
			for _, value := range values {
				crossed = append(crossed, append(slices.Clone(settings), setting{name, value}))
			}
		}
		p.cases = crossed
	}
	return nil
}

func (p *plan) checkSweep(name string, values []string) error {
	isCount := func(value string) bool { n, err := strconv.Atoi(value); return err == nil && n > 0 }
	switch {
	case !variableName.MatchString(name) || len(group.Filter(values, sweptValue.MatchString)) < len(values):
		return errors.New("write a name and its values, as in clients=1,8,32; a value has only letters, digits and _.+@-")
	case len(group.Unique(group.Map(values, strings.ToLower))) < len(values):
		return errors.New("a value stands twice")
	case slices.ContainsFunc(p.cases[0], func(s setting) bool { return s.name == name }):
		return errors.New("that is swept already")
	case slices.Contains(append(label.Identity(), label.Variant, label.Benchmark, "run", "date"), name):
		return fmt.Errorf("reports use the label %s themselves; give the variable another name", name)
	case name == label.Clients && p.SQL != "":
		return errors.New("--sql has one client")
	case name == label.Clients && len(group.Filter(values, isCount)) < len(values):
		return errors.New("write whole numbers of clients")
	case slices.ContainsFunc(p.variants, func(v *variant) bool { return v.load.sets(name) }):
		return errors.New("pgbench's options set that too; leave it out there")
	}
	return nil
}

func (p *plan) addServerLogs() error {
	for _, given := range p.ServerLogs {
		owners := p.variants
		if name, path, found := strings.Cut(given, "="); found && p.variantNamed(name) != nil {
			owners, given = []*variant{p.variantNamed(name)}, path
		}
		for _, v := range owners {
			if v.serverLog != "" {
				return fmt.Errorf("--server-log %s: %s has a log already; write NAME=PATH for each variant", given, v.name)
			}
			v.serverLog = given
		}
	}
	return nil
}
