package collect

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
)

// pgbenchOption is one of those that pgbench takes for a run, or that collect must refuse.
type pgbenchOption struct {
	short      byte
	long       string
	takesValue bool
	refusal    string
}

const (
	inVariant = "name the server, the user and the database in --variant, so that psql reaches the same one"
	noRun     = "that makes no run; fill the database with pgbench -i first, or in --before"
)

var pgbenchOptions = []pgbenchOption{
	{'h', "host", true, inVariant}, {'p', "port", true, inVariant}, {'U', "username", true, inVariant}, {'d', "dbname", true, inVariant},
	{'i', "initialize", false, noRun}, {'I', "init-steps", true, noRun}, {0, "show-script", true, noRun}, {'V', "version", false, noRun}, {'?', "help", false, noRun},
	{0, "log-prefix", true, "collect puts the log into each run's folder"},
	{'b', "builtin", true, ""}, {'c', "client", true, ""}, {'C', "connect", false, ""}, {'D', "define", true, ""}, {'f', "file", true, ""},
	{'j', "jobs", true, ""}, {'l', "log", false, ""}, {'L', "latency-limit", true, ""}, {'M', "protocol", true, ""}, {'n', "no-vacuum", false, ""},
	{'P', "progress", true, ""}, {'R', "rate", true, ""}, {'s', "scale", true, ""}, {'t', "transactions", true, ""}, {'T', "time", true, ""},
	{'v', "vacuum-all", false, ""}, {0, "aggregate-interval", true, ""}, {0, "max-tries", true, ""}, {0, "random-seed", true, ""}, {0, "sampling-rate", true, ""},
}

// loadOptions are the options of one variant.
type loadOptions struct {
	words []string
	// values has all that each option was given, by its long name.
	values map[string][]string
}

// parseLoadOptions reads words as getopt_long does, so that -nUbob and --us=bob are known for what they are.
// An option that it does not know is left to pgbench.
func parseLoadOptions(words []string) (loadOptions, error) {
	o := loadOptions{words, map[string][]string{}}
	for i := 0; i < len(words); i++ {
		word := words[i]
		if len(word) < 2 || word[0] != '-' || word == "--" {
			return o, fmt.Errorf("%q is none of pgbench's options; %s", word, inVariant)
		}
		named, value, isAttached := optionsIn(word)
		for _, option := range named {
			if option.refusal != "" {
				return o, fmt.Errorf("pgbench's option %s: %s", word, option.refusal)
			}
			if option.takesValue && !isAttached {
				if i++; i == len(words) {
					return o, fmt.Errorf("pgbench's option %s lacks its value", word)
				}
				value = words[i]
			}
			o.values[option.long] = append(o.values[option.long], value)
		}
	}
	if slices.Contains(o.scripts(), "-") {
		return o, fmt.Errorf("pgbench's option -f -: every run needs the script, so give it as a file")
	}
	return o, nil
}

// optionsIn returns the options of one word, and the value of the last if that is in the word too.
func optionsIn(word string) (named []pgbenchOption, value string, isAttached bool) {
	if long, isLong := strings.CutPrefix(word, "--"); isLong {
		long, value, isAttached = strings.Cut(long, "=")
		if named = group.Filter(pgbenchOptions, func(o pgbenchOption) bool { return o.long == long }); len(named) == 0 {
			named = group.Filter(pgbenchOptions, func(o pgbenchOption) bool { return strings.HasPrefix(o.long, long) })
		}
		return named[:min(1, len(named))], value, isAttached
	}
	for i := 1; i < len(word); i++ {
		if at := slices.IndexFunc(pgbenchOptions, func(o pgbenchOption) bool { return o.short == word[i] }); at >= 0 {
			if named = append(named, pgbenchOptions[at]); pgbenchOptions[at].takesValue {
				return named, word[i+1:], i+1 < len(word)
			}
		}
	}
	return named, "", false
}

func (o loadOptions) has(long string) bool { return len(o.values[long]) > 0 }

// sets reports whether the options give a value to what a sweep is to vary.
func (o loadOptions) sets(name string) bool {
	return name == label.Clients && o.has("client") || slices.ContainsFunc(o.values["define"], func(pair string) bool { return strings.HasPrefix(pair, name+"=") })
}

// scripts are the files of -f, without their weights.
func (o loadOptions) scripts() []string {
	return group.Map(o.values["file"], func(file string) string {
		if at := strings.LastIndexByte(file, '@'); at >= 0 {
			return file[:at]
		}
		return file
	})
}

// length is that of -T, or 0.
func (o loadOptions) length() time.Duration {
	seconds := 0
	for _, value := range o.values["time"] {
		seconds, _ = strconv.Atoi(value) // pgbench refuses any other
	}
	return time.Duration(seconds) * time.Second
}

func (v *variant) pgbench(options ...string) command {
	return command{words: slices.Concat([]string{"pgbench"}, options, []string{v.connection.as(v.application).String()}), secrets: v.connection.passwordVariable()}
}

// vacuum is a pgbench that does nothing but its start-up vacuum, which so falls before the first snapshot. It is nil under -n.
func (v *variant) vacuum() *command {
	if v.load.has("no-vacuum") {
		return nil
	}
	options := []string{"-t1", "-f", "-"}
	if v.load.has("vacuum-all") {
		options = append(options, "-v")
	}
	c := v.pgbench(options...)
	c.input = "\\set done 1\n"
	return &c
}

func (t turn) pgbench(folder string) command {
	options := slices.Clone(t.variant.load.words)
	for _, s := range t.settings {
		if s.name == label.Clients {
			options = append(options, "--client="+s.value)
		} else {
			options = append(options, "--define="+s.name+"="+s.value)
		}
	}
	return t.variant.pgbench(append(options, "--no-vacuum", "--log", "--log-prefix="+filepath.Join(folder, "pgbench_log"))...)
}
