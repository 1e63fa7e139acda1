package metric

import (
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/internal/unit"
)

// sense is what a word adds to the meaning of a name.
type sense struct {
	quantity Quantity
	traits   Trait
}

var vocabulary = index(map[sense]string{
	{Rate, 0}:                    "tps ktps mtps qps kqps mqps rps tpm tpmc nopm iops mbps throughput bandwidth",
	{Rate, Choosable}:            "ops",
	{Duration, 0}:                "time times timing timings elapsed runtime walltime",
	{Duration, RunLength}:        "duration",
	{Duration, Latency}:          "latency latencies lat",
	{Amount, 0}:                  "reads writes fsyncs blks rss cycles instructions wal_bytes wal_records wal_fpi",
	{Amount, Unwanted}:           "evictions misses retried retries deadlocks",
	{Amount, Failure | Unwanted}: "failed failures errors skipped",
	{Amount, Neutral}:            "hits",
	{Amount, Choosable}:          "memory mem size bytes",
	{Unknown, Failure}:           "fail fails failure",
	{Unknown, Neutral}:           "hit free available processed",
	{Unknown, Spread}:            "stddev stdev std sd dev deviation variance stderr mad iqr ci",
	{Unknown, Spread | Relative}: "cv",
	{Unknown, Extreme}:           "min max",
	{Unknown, Relative}:          "pct percent ratio change speedup",
	{Unknown, Difference}:        "saved saving savings gain gained drop loss lost reduction improvement delta",

	{Unknown, Difference | Relative}: "diff",
})

func index(words map[sense]string) map[string]sense {
	senses := map[string]sense{}
	for s, list := range words {
		for word := range strings.FieldsSeq(list) {
			senses[word] = s
		}
	}
	return senses
}

var (
	percentileWord = regexp.MustCompile(`^(p(25|50|75|9\d+)|9\d+th)$`)
	// slashed is a rate such as tuples/s, whose words would end like a duration's.
	slashed = regexp.MustCompile(`(\pL+) ?/ ?(\pL+)[)\]]?$`)
)

func isCounted(word string) bool {
	return unit.Parse(word).Dimension == unit.Volume || slices.Contains([]string{"ops", "rows", "tuples", "tx", "txn", "req", "queries"}, word)
}

func isUnwanted(word string) bool { return vocabulary[word].traits&Unwanted != 0 }

func beginsWithRate(words []string) bool {
	return len(words) > 0 && vocabulary[words[0]].quantity == Rate
}

// senseAt reads the term that the words begin with, and tells how many words it has.
func senseAt(words []string) (sense, int) {
	switch word := words[0]; {
	case len(words) > 2 && isCounted(word) && words[1] == "per" && unit.IsTime(words[2]):
		return sense{Rate, 0}, 3
	case len(words) > 1 && (word == "per" && unit.IsTime(words[1]) || isCounted(word) && (words[1] == "s" || words[1] == "sec")):
		return sense{Rate, 0}, 2
	case len(words) > 1 && vocabulary[word+"_"+words[1]] != sense{}:
		return vocabulary[word+"_"+words[1]], 2
	case len(word) > 2 && lex.StartsWithDigit(word[1:]) && percentileWord.MatchString(word):
		return sense{Duration, Percentile}, 1
	default:
		return vocabulary[word], 1
	}
}

// Term returns what the first words of a heading measure, and how many they
// are: "rows per s" of "rows per s (avg)". They are in lower case.
func Term(words []string) (Metric, int) {
	s, length := senseAt(words)
	return Metric{Quantity: s.quantity, Traits: s.traits}, length
}

// OfHeading judges a column's or a row's name by its weightiest word: a rate, else a duration, else an amount.
//
//	read_tps       a rate, higher is better
//	cold (s)       a duration, by its unit
//	tps_drop       a difference, with no direction
//	drop_time      a duration, that of a DROP; but drop_tps is a difference
//	errors_per_s   an amount, of which less is better
//	io_ops         unknown: only by itself is "ops" a rate
func OfHeading(name string) Metric { return knownOfHeading(name) }

var knownOfHeading = group.Memo(ofHeadingAnew)

func ofHeadingAnew(name string) Metric {
	m, words := Metric{Name: name}, lex.Words(name)
	var choosable Quantity
	for at := 0; at < len(words); {
		s, length := senseAt(words[at:])
		switch {
		case s.quantity == Rate && length == 2 && strings.Contains(strings.ToLower(name), "("+words[at+1]+")"):
			s, length = sense{}, 1 // "rows (s)" are seconds
		case s.traits&Choosable != 0:
			if s.quantity != Rate || len(words) == 1 {
				choosable = s.quantity
			}
			s.traits = 0
		case words[at] == "drop" && m.Quantity == Unknown && choosable == Unknown && !beginsWithRate(words[at+1:]):
			s.traits = 0
		case s.quantity == Rate && words[at] == "per" && at > 0 && isUnwanted(words[at-1]):
			return m.settled(words)
		case s.quantity == Rate && m.Quantity != Rate:
			m.Quantity, m.Spelled = Rate, strings.Join(words[at+max(0, length-2):at+length], "_")
		case s.quantity != Unknown && (m.Quantity == Unknown || s.quantity < m.Quantity):
			m.Quantity = s.quantity
		}
		m.Traits, at = m.Traits|s.traits, at+length
	}
	per, timeUnit := slashed.FindStringSubmatch(name), timeUnitIn(name)
	switch {
	case m.Quantity == Rate, per != nil && isUnwanted(strings.ToLower(per[1])):
	case m.Quantity != Duration && per != nil && unit.IsTime(per[2]) && !unit.IsTime(per[1]):
		m.Quantity, m.Spelled = Rate, lex.Identifier(per[0])
	case timeUnit != "":
		m.Quantity, m.Spelled = Duration, timeUnit
	case m.Quantity == Unknown && choosable != Unknown:
		m.Quantity, m.Traits = choosable, m.Traits|Choosable
	}
	return m.settled(words)
}

// OfCase judges a name that may be a benchmark's. "tps_drop" is all about the
// figure, but in "drop index" or "dev box" the words say nothing of it.
func OfCase(name string) Metric {
	m := OfHeading(name)
	for words := lex.Words(name); len(words) > 0; {
		s, length := senseAt(words)
		if s == (sense{}) && !unit.IsKnown(words[0]) {
			m.Traits = 0
		}
		words = words[length:]
	}
	return m
}

// settled gives the metric its unit, and takes away the traits that its quantity cannot have.
func (m Metric) settled(words []string) Metric {
	if strings.Contains(m.Name, "%") {
		m.Traits |= Relative
	}
	if m.Is(Relative) {
		m.Spelled = ""
		return m
	}
	switch m.Quantity {
	case Rate:
		if m.Traits &^= Neutral; m.Spelled != "throughput" && m.Spelled != "bandwidth" {
			m.Unit = strings.ReplaceAll(strings.Replace(m.Spelled, "per_", "1_", 1), "_", "/")
		}
	case Duration:
		if m.Unit, m.Traits = unit.Milliseconds, m.Traits&^Neutral; m.Spelled == "min" {
			m.Traits &^= Extreme
		}
		if len(words) > 2 || len(words) == 2 && m.Spelled == "" || words[0] != "duration" {
			m.Traits &^= RunLength
		}
	case Amount:
		if m.Unit = unit.Count; slices.Contains(words, unit.Bytes) {
			m.Unit = unit.Bytes
		}
	default:
	}
	return m
}

var possessives = strings.NewReplacer("'s", "", "’s", "")

// timeUnitIn finds the unit in a name such as time_ms, "Time (s)" or p99_us_avg.
func timeUnitIn(name string) string {
	words := lex.Words(possessives.Replace(name))
	bracketed := strings.HasSuffix(name, ")") || strings.HasSuffix(name, "]")
	for i, word := range slices.Backward(words) {
		// Outside brackets, "min" is a minimum; and a lone letter is a unit only at the end of a name.
		if unit.IsTime(word) && (word != "min" || bracketed) && (len(word) > 1 || i > 0 && i == len(words)-1) {
			return word
		}
	}
	return ""
}
