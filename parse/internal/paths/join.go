package paths

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/parse/internal/block"
)

var (
	token = regexp.MustCompile(`\pL+|\d+`)
	// These words say what kind of file it is, not which run it belongs to.
	kindWord = regexp.MustCompile(`^(` + runWords + `|pg|stat|stats|hist|histogram|backend|dump|summary|progress|err|errors|logs|runs|r|` +
		viewWords() + `|settings|conf|config|postgresql|show|all|txn?|lat|latency|agg|aggregate|biolatency|bpftrace)$`)
	viewWord = regexp.MustCompile(`^` + viewWords() + `$`)
)

// join gives each companion file the file of results that it belongs to: the
// one of the same name in its folder, or else the only one there.
func join(files []*entry) {
	if !slices.ContainsFunc(files, func(f *entry) bool { return !f.isResults() }) {
		return
	}
	for _, folder := range group.By(files, func(f *entry) string { return f.folder + "\x00" + f.Labels[label.Variant] }) {
		var leaders, companions []*entry
		byName := map[string][]*entry{}
		for _, file := range folder {
			if file.kind == block.Results {
				leaders = append(leaders, file)
				byName[file.runName()] = append(byName[file.runName()], file)
			} else {
				companions = append(companions, file)
			}
		}
		for _, kind := range group.By(companions, func(f *entry) block.Kind { return f.kind }) {
			alone := len(group.By(kind, (*entry).runName)) == 1
			for _, file := range kind {
				file.leader = cmp.Or(file.pickLeader(byName[file.runName()]), file.pickLeader(byName[file.own().runName()]))
				if file.leader == nil && alone && len(leaders) == 1 {
					file.leader = leaders[0]
				}
			}
		}
	}
	joinAcrossFolders(files)
}

// joinAcrossFolders joins out/run3.txt with err/run3.txt and io/run3.before.csv.
func joinAcrossFolders(files []*entry) {
	key := func(f *entry) [2]string {
		return [2]string{f.Labels[label.Variant], strings.Join(group.Filter(group.Map(f.names, func(n name) string { return n.runName() + n.date }),
			func(part string) bool { return part != "" }), " ")}
	}
	leaders := map[[2]string][]*entry{}
	for _, file := range files {
		if file.kind == block.Results {
			leaders[key(file)] = append(leaders[key(file)], file)
		}
	}
	for _, file := range files {
		if file.kind != block.Results && file.leader == nil && key(file)[1] != "" {
			file.leader = file.pickLeader(leaders[key(file)])
		}
	}
}

// pickLeader prefers a whole invocation to loose timings, and gives up in doubt.
// A word for a view may name a case as well: user_1.log goes with user_1.txt, not with db_1.txt.
func (f *entry) pickLeader(candidates []*entry) *entry {
	if len(candidates) > 1 {
		own := f.wordsForViews()
		if alike := group.Filter(candidates, func(c *entry) bool { return c.wordsForViews() == own }); len(alike) > 0 {
			candidates = alike
		} else if within := group.Filter(candidates, func(c *entry) bool { return strings.Contains(own, c.wordsForViews()) }); len(within) > 0 {
			candidates = within
		}
	}
	if len(candidates) > 1 {
		candidates = slices.DeleteFunc(slices.Clone(candidates), func(f *entry) bool { return !f.IsOneRun() })
	}
	if len(candidates) != 1 {
		return nil
	}
	return candidates[0]
}

func (f *entry) wordsForViews() string {
	var words []string
	for _, n := range f.names {
		words = append(words, group.Filter(token.FindAllString(strings.ToLower(n.words), -1), viewWord.MatchString)...)
	}
	return strings.Join(words, " ")
}

// runName is the part of a file's own name that its companions share.
func (f *entry) runName() string { return f.own().runName() + f.own().date }

// runName leaves out the date, which a companion may have to itself.
func (n name) runName() string {
	tokens := slices.DeleteFunc(token.FindAllString(strings.ToLower(n.words+" "+n.repeat), -1), kindWord.MatchString)
	for i, t := range tokens {
		tokens[i] = cmp.Or(strings.TrimLeft(t, "0"), "0")
	}
	return strings.Join(tokens, " ") + label.Key(n.labels)
}

// viewWords are the ways to name a dump for its view: wal, walstat and pgstatwal for pg_stat_wal.
func viewWords() string {
	subjects := group.Map(metric.Views(), func(v *metric.View) string {
		return strings.ReplaceAll(strings.TrimPrefix(strings.TrimPrefix(v.Name, "pg_"), "stat_"), "_", "|")
	})
	return `(pgstat|stat)?(` + strings.Join(subjects, "|") + `|db|pgss|stmts|top|queries)(stats?)?`
}
