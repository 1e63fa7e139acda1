package paths

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/measure"
)

// loadWords stand before a number that tells cases apart.
const loadWords = `[qcjstn]|query|queries|stmt|statement|test|case|tpch|tpcds|job|script|step|part|` + lex.FactorWords + `|conn|sf|rows`

var (
	// A number after one of these words is a parameter, not a run.
	parameter   = regexp.MustCompile(`(?i)(^|[-_. ])(` + loadWords + `|worker|parallel|level|depth|v|pg|version|patch)$`)
	outputWord  = regexp.MustCompile(`(?i)^(` + outputWords + `)$`)
	labelNumber = regexp.MustCompile(`^(.*[^-_ ])[-_ ](\d+)$|^(.*\D)\.(\d+)$`)
)

// setting is how a number stands in its name.
type setting int

const (
	// afterRunWord is the 2 of "run2", and afterOutputWord that of "result_2".
	afterRunWord setting = iota
	afterOutputWord
	// dated is a day or a moment.
	dated
	// alone has no word beside it: "2", "16_2", or "master_2" once the variant is out.
	alone
	// besideWord is the 2 of "select-2" or "2-select".
	besideWord
	// attached is the 2 of "test2" or "16.2", which names a case.
	attached
	// hash is no number, but is new for each build or run.
	hash
)

// number is one occurrence of a number that may count runs.
type number struct {
	file *entry
	name *name
	// column is equal for the numbers that stand in the same place of like paths.
	column  string
	setting setting
	text    string
	// at is its place in the name's whole, and rest the path without it.
	at   span
	rest string
}

// findRepeats settles, column by column, which numbers count runs and which tell cases apart.
// Those that a word marks come first, and then in each path the one that is likeliest to count runs.
func (a *arrangement) findRepeats() {
	paths := map[string]bool{}
	for i, path := range byWords(a.files, func(f *entry) string { return f.pathWith(f.own(), f.own().spelt(fieldsOf(f.own().words))) }) {
		paths[path], a.files[i].siblings = true, paths
	}
	marked := group.Filter(slices.Concat(group.MapOnAllCores(a.files, (*entry).markedNumbers)...), func(n *number) bool { return n.setting != dated || !a.History })
	for _, c := range columnsOf(marked) {
		a.settle(c)
	}
	settled := map[*name][]int{}
	for files := a.files; len(files) > 0; {
		open := group.Filter(slices.Concat(group.MapOnAllCores(files, (*entry).numbers)...), func(n *number) bool { return !slices.Contains(settled[n.name], n.at.start) })
		columns, busy := columnsOf(open), map[*entry]bool{}
		slices.SortStableFunc(columns, func(x, y *column) int { return x.rank() - y.rank() })
		for _, c := range columns {
			if !slices.ContainsFunc(c.numbers, func(n *number) bool { return busy[n.file] }) {
				a.settle(c)
				for _, n := range c.numbers {
					settled[n.name] = append(settled[n.name], n.at.start)
				}
			}
			for _, n := range c.numbers {
				busy[n.file] = true
			}
		}
		files = group.Filter(files, func(f *entry) bool { return busy[f] })
	}
}

// spelt is a name with some of its fields, as numbers compare it.
func (n *name) spelt(fields []field) string {
	return strings.TrimSpace(spell(fields, false)) + label.Key(n.labels)
}

func (f *entry) markedNumbers() []*number {
	var all []*number
	for i := range f.names {
		n := &f.names[i]
		if at := slices.IndexFunc(n.taken, func(s span) bool { return s.role == asRun }); at >= 0 && n.runWord != "" {
			found := &number{f, n, strconv.Itoa(len(f.names)-i) + n.runWord, afterRunWord, n.whole[n.taken[at].start:n.taken[at].end], n.taken[at], f.pathWith(n, n.title())}
			if outputWord.MatchString(n.runWord) {
				found.setting = afterOutputWord
			}
			all = append(all, found)
		}
		if at := slices.IndexFunc(n.taken, func(s span) bool { return s.role == asDate }); at >= 0 {
			all = append(all, &number{f, n, strconv.Itoa(len(f.names) - i), dated, n.date, n.taken[at], f.pathWith(n, n.title())})
		}
	}
	return all
}

// pathWith is what is left of the path, with other words for one of its names.
func (f *entry) pathWith(changed *name, words string) string {
	parts := make([]string, 0, usualDepth)
	for i := range f.names {
		if n := &f.names[i]; n == changed {
			parts = append(parts, words)
		} else {
			parts = append(parts, n.title())
		}
	}
	return strings.Join(parts, "/")
}

// numbers returns those in the path that could count runs, the last first.
func (f *entry) numbers() []*number {
	var all []*number
	for i := len(f.names) - 1; i >= 0; i-- {
		n := &f.names[i]
		if found, has := f.numberAfterLabel(n); has {
			all = append(all, found)
		}
		fields := fieldsOf(n.words)
		for j := len(fields) - 1; j >= 0; j-- {
			if how, counts := settingOf(fields, j); counts {
				dot := strings.LastIndex(fields[j].text, ".") + 1
				at := n.inWhole(span{start: fields[j].start + dot, end: fields[j].end})
				around := framed{n.words, fields}.around(stretch{j, j + 1}, true)
				column := strconv.Itoa(len(f.names)-i) + "{" + around.before + " " + around.after + "}" + strconv.Itoa(int(how))
				rest := n.spelt(slices.Delete(slices.Clone(fields), j, j+1)) + fields[j].text[:dot]
				all = append(all, &number{f, n, column, how, fields[j].text[dot:], at, f.pathWith(n, rest)})
			}
		}
	}
	return all
}

// numberAfterLabel finds the 2 of "clients=8-2".
func (f *entry) numberAfterLabel(n *name) (*number, bool) {
	if n.lastKey == "" {
		return nil, false
	}
	m := labelNumber.FindStringSubmatch(n.labels[n.lastKey])
	at := slices.IndexFunc(n.taken, func(s span) bool { return s.role == role(n.lastKey) })
	if m == nil || at < 0 {
		return nil, false
	}
	digits, end := m[2]+m[4], n.taken[at].end
	rest := strings.Replace(n.title(), m[0], m[1]+m[3], 1)
	return &number{f, n, n.lastKey + "=", besideWord, digits, span{end - len(digits), end, role(n.lastKey)}, f.pathWith(n, rest)}, true
}

// settingOf reports false for a field that cannot count runs: "q1", "clients-8", "8-clients", "64MB".
func settingOf(fields []field, i int) (setting, bool) {
	if hasHash(fields[i].text) {
		return hash, true
	} else if !fields[i].isNumber() {
		return 0, false
	}
	isParameter := func(at int) bool { return at >= 0 && at < len(fields) && parameter.MatchString(fields[at].text) }
	isNumber := func(at int) bool { return at >= 0 && at < len(fields) && fields[at].isNumber() && !fields[at].glued }
	// Between two numbers, as in "16_clients_1", the word may belong to either.
	afterParameter := isParameter(i-1) && (!isNumber(i-2) || isParameter(i-3) || fields[i].glued)
	beforeParameter := isParameter(i+1) && !isNumber(i+2) && (i+2 == len(fields) || !fields[i+2].glued)
	switch f := fields[i]; {
	case i+1 < len(fields) && fields[i+1].glued || beforeParameter || afterParameter && !strings.EqualFold(fields[i-1].text, "test"):
		return 0, false
	case f.glued || afterParameter || strings.Contains(f.text, "."):
		return attached, true
	case !slices.ContainsFunc(fields, func(other field) bool { return !other.isNumber() }):
		return alone, true
	}
	return besideWord, true
}

// takeAs gives the number its role.
func (n *number) takeAs(r role) {
	switch marked := n.setting <= afterOutputWord; {
	case marked && r == asCase:
		n.name.giveBack(asRun)
		n.name.taken = slices.DeleteFunc(n.name.taken, func(s span) bool { return s.role == filler && s.end == n.at.start })
		n.name.repeat, n.name.runWord = "", ""
	case marked:
		n.name.taken[slices.Index(n.name.taken, n.at)].role = r
		return
	case r == asCase:
		return
	default:
		if n.at.role != filler { // it ends a label's value
			value := n.name.labels[n.name.lastKey]
			n.name.labels = label.Merge(n.name.labels, measure.Labels{n.name.lastKey: value[:len(value)-len(n.text)-1]})
			n.name.taken[slices.IndexFunc(n.name.taken, func(s span) bool { return s.role == n.at.role })].end = n.at.start - 1
			n.name.taken = append(n.name.taken, span{n.at.start - 1, n.at.start, filler})
		}
		n.name.taken = append(n.name.taken, span{n.at.start, n.at.end, r})
		n.name.addRepeat(n.text)
	}
	n.name.gather()
}

// wholeNumbers returns the distinct values in ascending order. Too long a number comes out huge.
func wholeNumbers(texts []string) []int {
	values := group.Map(texts, func(text string) int {
		value, _ := strconv.Atoi(text)
		return value
	})
	slices.Sort(values)
	return slices.Compact(values)
}

// countsUp reports whether ascending numbers start at 0 or 1 and go up by one.
func countsUp(numbers []int) bool { return numbers[0] <= 1 && areConsecutive(numbers) }

// areConsecutive allows for a run that was deleted, as in 1, 2, 4, 5; but 1, 2, 4 is a doubling.
func areConsecutive(numbers []int) bool {
	missing := numbers[len(numbers)-1] - numbers[0] + 1 - len(numbers)
	return len(numbers) > 1 && (missing == 0 || missing <= 1+len(numbers)/8 && len(numbers) > 3)
}
