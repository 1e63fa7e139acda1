package compose

import (
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/runrecord"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
)

// setupLine is the line that a reader on a mailing list would ask for. It is empty if the files tell none of it.
//
//	Set-up: PostgreSQL 18.1, scale 10, 1 and 8 clients, 30 s, 5 runs a side; AMD EPYC 7763, 16 cores, Linux 6.1.0.
func (c *composer) setupLine() string {
	runs := group.Filter(group.Pointers(c.Runs), func(r *measure.Run) bool { return r.Excluded == "" })
	measured := make(map[string]bool, len(runs))
	for _, d := range c.Descriptions {
		if c.isResult(d) {
			for _, run := range c.Series[d.Series].Runs {
				measured[run.Run] = true
			}
		}
	}
	cases := group.By(runs, func(r *measure.Run) uintptr { return label.Place(r.Labels) })
	ofRuns := func(name string) []string {
		// What only some results record would be taken for true of all.
		if slices.ContainsFunc(cases, func(same []*measure.Run) bool {
			return same[0].Labels[name] == "" && slices.ContainsFunc(same, func(r *measure.Run) bool { return measured[r.ID] })
		}) {
			return nil
		}
		return group.Unique(group.Map(cases, func(same []*measure.Run) string { return same[0].Labels[name] }))
	}
	saved := func(name string) []string {
		return group.Map(c.Settings, func(s measure.Settings) string { return s.Values[name] })
	}
	versions := group.Map(slices.Concat(ofRuns("server_version"), saved("server_version")), func(version string) string {
		number, _, _ := strings.Cut(version, " ") // a packager's remark follows
		return number
	})
	lengths := group.Map(ofRuns("duration"), func(length string) string { return strings.TrimSuffix(length, "s") })
	load := joined(", ", told("PostgreSQL ", versions, ""), told("scale ", ofRuns(label.Scale), ""), toldCounts(ofRuns(label.Clients), "client"),
		told("", lengths, " s"), told("", ofRuns("transactions_per_client"), " transactions a client"))
	machine := func(whose string) string {
		return joined(", ", told("", saved(whose+runrecord.CPU), ""), toldCounts(saved(whose+runrecord.Cores), "core"), told("", saved(whose+runrecord.Kernel), ""))
	}
	if load == "" {
		return ""
	}
	return "Set-up: " + joined("; ", joined(", ", load, c.runsASide()), machine(""), told("client on ", []string{machine(runrecord.OfClient)}, "")) + "."
}

// told lists the values that are known, or is empty.
func told(before string, values []string, after string) string {
	const most = 4
	if values = group.Unique(group.Filter(values, func(value string) bool { return value != "" })); len(values) == 0 {
		return ""
	}
	if slices.SortFunc(values, label.Compare); len(values) > most {
		return before + values[0] + " to " + values[len(values)-1] + after
	}
	return before + phrase.And(values) + after
}

func toldCounts(values []string, noun string) string {
	if text := told("", values, ""); text == "1" {
		return text + " " + noun
	}
	return told("", values, " "+noun+"s")
}

// runsASide is empty unless every result rests on as many.
func (c *composer) runsASide() string {
	var counts []int
	for _, s := range c.Series {
		if s.Role == measure.Primary {
			counts = group.Append(counts, group.Count(s.Runs, func(run measure.Sample) bool { return run.Excluded == "" }))
		}
	}
	if len(counts) == 0 || slices.Min(counts) != slices.Max(counts) {
		return ""
	}
	return unit.Plural(counts[0], "run") + phrase.Agree(max(1, len(c.Variants)), "", " a side")
}
