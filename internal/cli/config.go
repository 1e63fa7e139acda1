package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/spf13/cobra"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/measure"
)

// config is pgverdict.toml. A key, once released, keeps its meaning.
type config struct {
	Margin percentage `toml:"margin"`
	Noise  percentage `toml:"noise"`
	Strict bool       `toml:"strict"`
	Limits []string   `toml:"limits"`
	Rules  []rule     `toml:"rule"`
}

type rule struct {
	Metric string                `toml:"metric"`
	Labels map[string]labelValue `toml:"labels"`
	Margin percentage            `toml:"margin"`
	Noise  percentage            `toml:"noise"`
	Limit  string                `toml:"limit"`
	Gate   bool                  `toml:"gate"`
	Ignore bool                  `toml:"ignore"`
	Accept *string               `toml:"accept"`
	UpTo   percentage            `toml:"up_to"`
}

type percentage float64

func (p *percentage) UnmarshalText(text []byte) error {
	return percentFlag{(*float64)(p)}.Set(string(text))
}

// labelValue lets clients = 64 stand for "64". A float would lose its spelling.
type labelValue string

func (v *labelValue) UnmarshalTOML(data any) error {
	switch data.(type) {
	case string, int64:
		*v = labelValue(fmt.Sprint(data))
		return nil
	}
	return fmt.Errorf("write the label's value %v in quotes", data)
}

var ruleHeader = regexp.MustCompile(`^\s*\[\[\s*rule\s*\]\]`)

// applyConfig adds the file's settings to those of the flags, which win.
func (f *flags) applyConfig(command *cobra.Command) error {
	if f.config == "" {
		if exists("pgverdict.toml") {
			command.PrintErrln("pgverdict: pgverdict.toml lies here, but is used only with --config pgverdict.toml")
		}
		return nil
	}
	content, err := os.ReadFile(f.config)
	if err != nil {
		return fmt.Errorf("--config: %w", err)
	}
	lines := strings.Split(string(content), "\n")
	c, err := decodeConfig(f.config, lines)
	if err != nil {
		return err
	}
	given := command.Flags().Changed
	if given("margin") {
		c.Margin = percentage(f.compare.MarginPct)
	}
	if given("noise") {
		c.Noise = percentage(f.compare.NoisePct)
	}
	if given("strict") {
		c.Strict = f.compare.Strict
	}
	line := 0
	for _, r := range c.Rules {
		line += 1 + slices.IndexFunc(lines[line:], ruleHeader.MatchString)
		origin := measure.Origin{Source: f.config, Line: line}
		if err := r.check(); err != nil {
			return fmt.Errorf("%s:%d: %w", origin.Source, max(1, origin.Line), err)
		}
		if r.Limit != "" {
			c.Limits = append(c.Limits, r.budget())
		}
		if r.changesJudgement() {
			f.compare.Rules = append(f.compare.Rules, r.converted(origin, given("margin"), given("noise")))
		}
	}
	f.compare.MarginPct, f.compare.NoisePct, f.compare.Strict = float64(c.Margin), float64(c.Noise), c.Strict
	subject := func(limit string) string {
		return strings.ReplaceAll(limit[:strings.LastIndexAny(limit, "<>")+1], " ", "")
	}
	f.compare.Limits = append(slices.DeleteFunc(c.Limits, func(own string) bool {
		return slices.ContainsFunc(f.compare.Limits, func(given string) bool { return subject(given) == subject(own) })
	}), f.compare.Limits...)
	return nil
}

func decodeConfig(path string, lines []string) (config, error) {
	var c config
	meta, err := toml.Decode(strings.Join(lines, "\n"), &c)
	if syntax, ok := errors.AsType[toml.ParseError](err); ok {
		return c, fmt.Errorf("%s:%d: %s", path, syntax.Position.Line, syntax.Message)
	} else if err != nil {
		return c, fmt.Errorf("%s: %w", path, err)
	}
	if unknown := meta.Undecoded(); len(unknown) > 0 {
		key := unknown[0][len(unknown[0])-1]
		line := 1 + slices.IndexFunc(lines, func(l string) bool { return strings.HasPrefix(strings.TrimLeft(l, " \t["), key) })
		return c, fmt.Errorf("%s:%d: there is no key %q; the keys are margin, noise, strict, limits, and in a [[rule]] "+
			"metric, labels, margin, noise, limit, gate, ignore, accept and up_to", path, max(1, line), unknown[0].String())
	}
	return c, nil
}

func (r rule) changesJudgement() bool {
	return r.Margin != 0 || r.Noise != 0 || r.Gate || r.Ignore || r.Accept != nil
}

func (r rule) check() error {
	named := r.Metric != "" && !strings.Contains(r.Metric, "*")
	switch {
	case r.Accept != nil && strings.TrimSpace(*r.Accept) == "":
		return errors.New("accept needs the reason, as in accept = \"checksums are now on\"")
	case r.UpTo != 0 && r.Accept == nil:
		return errors.New("up_to goes with accept")
	case (r.Limit != "" || r.Gate) && !named:
		return errors.New("a rule with limit or gate needs one metric, named in full")
	case r.Limit != "" && !strings.ContainsAny(strings.TrimSpace(r.Limit + ".")[:1], "<>"):
		return fmt.Errorf("limit = %q needs its direction, as in \"<=20ms\" or \">=5000\"", r.Limit)
	case r.Ignore && (r.Gate || r.Accept != nil):
		return errors.New("a rule cannot both ignore a comparison and judge it")
	case r.Limit == "" && !r.changesJudgement():
		return errors.New("this rule does nothing; give it margin, noise, limit, gate, ignore or accept")
	}
	return nil
}

func (r rule) labels() measure.Labels {
	labels := measure.Labels{}
	for name, value := range r.Labels {
		labels[name] = string(value)
	}
	return labels
}

func (r rule) budget() string {
	if len(r.Labels) == 0 {
		return r.Metric + r.Limit
	}
	return r.Metric + "{" + label.Pairs(r.labels()) + "}" + r.Limit
}

func (r rule) converted(origin measure.Origin, marginGiven, noiseGiven bool) compare.Rule {
	converted := compare.Rule{Metric: r.Metric, Labels: r.labels(), Gate: r.Gate, Ignore: r.Ignore, UpToPct: float64(r.UpTo), Origin: origin}
	if r.Accept != nil {
		converted.Accept = *r.Accept
	}
	if !marginGiven {
		converted.MarginPct = float64(r.Margin)
	}
	if !noiseGiven {
		converted.NoisePct = float64(r.Noise)
	}
	return converted
}
