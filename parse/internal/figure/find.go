package figure

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/internal/unit"
)

var (
	// standalone matches a number that is no part of a name, as the 3 of "q3" is, and the word after it.
	standalone = regexp.MustCompile(`(?:^|[^\pL\d_.#$@])(\d+(?:[.,'\x{a0}\x{202f}\x{2009}]\d+)*(?:[eE][-+]?\d+)?(?:[kKM]\b)?)( ?)([\pL%×][\pL/]*)?`)
	// noFigure matches what only has digits: an address, a date, a time of day, a version.
	noFigure = regexp.MustCompile(`\w+://\S+|\d{4}-\d\d-\d\d|` + lex.TimeOfDay + `|\b\d+\.\d\d?\.\d+[\d.]*`)
	// keyBefore matches the name that a figure is given, as in "load time: ~".
	keyBefore = regexp.MustCompile(`(\pL[\w./()\[\] -]{0,60}?) *[=:][ "'~≈<>+-]*$`)
	assigned  = regexp.MustCompile(`^( ?= ?|:)\d`)
	version   = regexp.MustCompile(`^\d\d?\.\d\d?$`)
	perSecond = regexp.MustCompile(`(?i)(\d[kKM]? ?\pL+) per s(?:ec(?:ond)?)?\b`)
)

// Found is a number that stands by itself in a text. Its Unit is empty unless the word after it is one.
type Found struct {
	Written
	// From and To are the bytes that it takes up with its unit.
	From, To int
	// Key is the name right in front of it, as in "tps = 812", or empty.
	Key string
}

// Plain spells each figure of a text as one number and one unit: "1m20s" as "80 s", and "9 rows per second" as "9 rows/s".
func Plain(text string) string {
	if strings.Contains(text, " per ") {
		text = perSecond.ReplaceAllString(text, "$1/s")
	}
	return FlattenDurations(text)
}

// Find lists the figures of a text that is Plain, and stands on the line at index.
//
//	q3, 8 clients: 41.0 ms (-3%)    8, 41.0 ms with the key "clients", and 3 %
func Find(text string, index int) []Found {
	text = noFigure.ReplaceAllStringFunc(text, func(match string) string { return strings.Repeat("_", len(match)) })
	var all []Found
	for from := 0; ; {
		m := nextStandalone(text[from:])
		if m == nil {
			return all
		}
		f := Found{Written: Written{Number: text[from+m[2] : from+m[3]], Line: index}, From: from + m[2], To: from + m[3]}
		word, next := "", from+m[1]
		if m[6] >= 0 {
			word = timesSigns.Replace(strings.TrimRight(text[from+m[6]:from+m[7]], "/"))
		}
		goesOn := next < len(text) && (lex.StartsWithDigit(text[next:]) || text[next] == '_')
		isName := word != "" && m[4] == m[5] || word == "" && m[4] == m[5] && goesOn
		isNextKey := m[4] < m[5] && assigned.MatchString(text[next:]) // as in "run 1 tps=812"
		if (unit.IsKnown(word) || IsRelative(word)) && !isNextKey && (!goesOn || text[next-1] == '/') {
			f.Unit, f.To, isName = word, from+m[6]+len(strings.TrimRight(text[from+m[6]:from+m[7]], "/")), false
		}
		if key := keyBefore.FindStringSubmatch(text[from:f.From]); key != nil {
			f.Key = key[1]
		}
		if !isName {
			all = append(all, f)
		}
		// The search goes on at a character that may stand before a number, so that "^" finds none amid a word.
		from = f.To
		for isName && from < len(text) && !strings.ContainsRune(" \t|,;:=()/", rune(text[from])) {
			from++
		}
	}
}

// nextStandalone searches cell by cell, since cells are of few shapes, and rows of many.
func nextStandalone(text string) []int {
	for from := 0; from < len(text); {
		to := len(text)
		if bar := strings.IndexByte(text[from+1:], '|'); bar >= 0 {
			to = from + 1 + bar
		}
		if m := standalone.FindStringSubmatchIndex(text[from:to]); m != nil {
			for i, at := range m {
				if at >= 0 {
					m[i] += from
				}
			}
			return m
		}
		from = to
	}
	return nil
}

// Measured gives the unit of a time or a throughput, from the figure's own unit or
// else its own key. It is empty for any other number.
//
//	41.0 ms              ms
//	tps_total: 812       tps
//	load time (s): 12    s
//	time: 12             none
func (f Found) Measured() string {
	word := f.Unit
	if named := metric.OfHeading(f.Key); word == "" && f.Key != "" && !named.Is(metric.Relative) {
		if word = named.Spelled; named.Quantity == metric.Rate {
			word = named.Unit
		}
	}
	if unit.IsTime(word) || unit.IsRate(word) {
		return word
	}
	return ""
}

// Readings are the values that a number has under either decimal mark.
func (w Written) Readings() []Printed {
	var all []Printed
	for _, decimal := range ".," {
		if f, ok := Parse(w.Number, decimal); ok && (all == nil || all[0].Value != f.Value) {
			all = append(all, f)
		}
	}
	return all
}

// IsRound reports whether someone may have chosen the number: 60, 120 and 0.5, but not 61 or 60.0.
func (w Written) IsRound() bool {
	digits, _ := cutScale(w.Number)
	if strings.Contains(digits, ".") && strings.HasSuffix(digits, "0") {
		return false
	}
	seconds, err := strconv.Atoi(digits)
	return lex.IsChosen(digits) || err == nil && seconds%60 == 0 && seconds <= 3600
}

// StatesResult reports whether a text has a time or a throughput that was not chosen, as no heading has.
func StatesResult(text string) bool {
	if !strings.ContainsAny(text, "0123456789") {
		return false
	}
	plain := Plain(text)
	return slices.ContainsFunc(Find(plain, 0), func(f Found) bool {
		// The numbers of "PG 18 TPS" and "PG 9.6 TPS" belong to the name.
		stands := f.From <= 1 || f.Key != "" || strings.ContainsAny(f.Number, ".,") && (plain[f.From-1] != ' ' || !version.MatchString(f.Number))
		return stands && f.Measured() != "" && (!f.IsRound() || f.Unit == "" || strings.HasSuffix(strings.TrimSpace(plain[:f.From]), ":"))
	})
}

var settingName = regexp.MustCompile(`(?i)(^|[^\pL])(duration|length|warm-?up|interval|timeout|delay|sleep|naptime|limit|rate|target|threshold|budget)s?(\W*\(\pL+\)|_m?s)?\W*$`)

// NamesSetting reports whether a name is of something that people set a time or a rate for.
func NamesSetting(name string) bool { return settingName.MatchString(name) }
