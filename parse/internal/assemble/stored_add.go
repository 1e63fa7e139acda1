package assemble

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/hist"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
)

// setStoredAside takes the stored results out of the files in use, once they have their place.
func (a *assembly) setStoredAside() error {
	a.stored = group.Filter(a.files, func(f *File) bool { return f.Stored != nil })
	a.files = group.Filter(a.files, func(f *File) bool { return f.Stored == nil })
	for _, file := range a.stored {
		s, side := file.Stored, file.Labels[label.Variant]
		if names := s.variantNames(); side != "" && len(names) > 1 {
			return fmt.Errorf("%s: this stored result has the variants %s; pick one, as in %s",
				file.Source, strings.Join(names, ", "), label.ShellWord(file.Source+"#"+names[0]))
		}
		for _, p := range s.sortedParts() {
			if p.Labels == nil { // names were not searched for cases
				p.Labels = label.Merge(label.Only(p.was.Labels, label.Case), file.Labels)
			}
			p.Labels = label.Merge(label.Without(p.was.Labels, label.Case, "file_name"), p.Labels)
			if p.was.Skipped == "" && p.Source != "" {
				a.parts = append(a.parts, &p.File)
			}
		}
		for _, variant := range s.Variants {
			if side == "" {
				a.addVariant(variant)
			}
		}
	}
	a.variantLabels = restatingVariant(slices.Concat(a.files, a.parts))
	return nil
}

// own returns the labels that an item has by its content, not by its file's path.
func (f *File) own(labels measure.Labels, p *part) measure.Labels {
	labels = label.Merge(labels)
	if f.Labels[label.Variant] != "" && len(f.Stored.Variants) > 0 {
		delete(labels, label.Variant)
	}
	for name, value := range p.was.Labels {
		if labels[name] != value {
			continue
		}
		delete(labels, name)
		if printed, differs := labels[name+"_printed"]; differs {
			labels[name] = printed
			delete(labels, name+"_printed")
		}
	}
	return labels
}

func sampleOf(series measure.Series, run measure.Sample) block.Sample {
	return block.Sample{Sample: run, Metric: series.Metric, Unit: series.Unit, Better: series.Better, Role: series.Role, Unechoed: series.Unechoed}
}

// addStored adds what the stored results hold. Where two sides used the same
// paths, the stored one's get its name in front, as an archive's members do.
func (a *assembly) addStored() {
	owners := map[string]int{}
	for _, file := range slices.Concat(a.files, a.parts) {
		owners[file.Source]++
	}
	seen := a.seenRuns()
	for _, file := range a.stored {
		prefix := ""
		if slices.ContainsFunc(file.Stored.sortedParts(), func(p *part) bool { return owners[p.Source] > 1 }) || len(file.Stored.Files) == 0 {
			prefix = file.Source + "/"
			if owners[prefix]++; owners[prefix] > 1 { // one file given twice
				prefix = fmt.Sprintf("%s (%d)/", file.Source, owners[prefix])
			}
		}
		file.applyOptions(a.options, false)
		a.addStoredSeries(file, prefix, seen)
		a.addStoredItems(file, prefix)
	}
}

func prefixed(prefix string, names ...*string) {
	for _, name := range names {
		if *name != "" {
			*name = prefix + *name
		}
	}
}

// runIdentity is equal for one run that is read twice.
type runIdentity struct {
	series string
	origin measure.Origin
	value  float64
}

func (a *assembly) seenRuns() map[runIdentity]bool {
	seen := map[runIdentity]bool{}
	for i := 0; i < len(a.set.Series) && len(a.stored) > 0; i++ {
		series := a.set.Series[i]
		key := series.Metric + label.Key(series.Labels)
		for _, run := range series.Runs {
			seen[runIdentity{key, run.Origin, run.Value}] = true
		}
	}
	return seen
}

func (a *assembly) addStoredSeries(file *File, prefix string, seen map[runIdentity]bool) {
	s, fresh, all := file.Stored, 0, 0
	add := func(p *part, sample block.Sample, labels ...measure.Labels) {
		sample.Labels = a.labelsAt(&p.File, 0, labels...)
		id := runIdentity{sample.Metric + label.Key(sample.Labels), sample.Origin, sample.Value}
		if all++; !seen[id] {
			seen[id], fresh = true, fresh+1
		}
		prefixed(prefix, &sample.Source, &sample.Run)
		a.addSample(sample)
	}
	for _, p := range s.sortedParts() {
		for _, block := range p.Blocks {
			add(p, block.Samples[0], block.Labels, block.Samples[0].Labels)
		}
		s.Notes = append(s.Notes, p.Notes...)
	}
	for _, series := range group.Filter(s.Series, func(x measure.Series) bool { return !x.Unechoed }) {
		for _, run := range series.Runs {
			p := s.partAt(run.Source)
			add(p, sampleOf(series, run), file.own(series.Labels, p))
		}
	}
	if fresh == 0 && all > 1 {
		a.set.Notes = append(a.set.Notes, measure.Note{
			Code: "duplicate-file", Severity: measure.Warning, Origin: measure.Origin{Source: file.Source},
			Message: "The runs in this stored result are also in other files. Both are counted, which makes the runs look steadier than they are.",
			Advice:  "Remove one of them if it is a copy.",
		})
	}
}

func (a *assembly) addStoredItems(file *File, prefix string) {
	s := file.Stored
	relabel := func(labels *measure.Labels, origin *measure.Origin, run *string) bool {
		p := s.partAt(origin.Source)
		*labels = a.labelsAt(&p.File, 0, file.own(*labels, p))
		prefixed(prefix, &origin.Source, run)
		return true
	}
	s.eachItem(relabel)
	for _, was := range s.Files {
		p := s.partAt(was.Source)
		for i := range was.Blocks {
			relabel(&was.Blocks[i].Labels, &measure.Origin{Source: was.Source}, &was.Blocks[i].Run)
		}
		was.Source, was.Labels, was.Stored, was.Point = prefix+was.Source, p.Labels, file.Source, cmp.Or(was.Point, file.Point)
		if a.options.Layout.Pattern == "" {
			was.Name = p.Name()
		}
		a.set.Files = append(a.set.Files, was)
	}
	a.set.Distributions, a.set.IO = append(a.set.Distributions, s.Distributions...), append(a.set.IO, s.IO...)
	a.set.Timelines, a.set.Runs = append(a.set.Timelines, s.Timelines...), append(a.set.Runs, s.Runs...)
	a.set.Settings, a.set.Notes = append(a.set.Settings, s.Settings...), append(a.set.Notes, s.Notes...)
}

// applyOptions gives stored histograms the percentiles that are asked for, and
// tells of the options that only raw files can follow.
func (f *File) applyOptions(options Options, alone bool) {
	s, lacking := f.Stored, map[string]bool{}
	wanted := options.Percentiles
	if alone && slices.Equal(wanted, hist.DefaultPercentiles()) {
		wanted = nil
	}
	for _, d := range s.Distributions {
		for _, percent := range wanted {
			switch _, has := d.Percentiles[hist.Name(percent)]; {
			case has || len(d.Percentiles) == 0:
			case d.MeanBounds != nil:
				d.Percentiles[hist.Name(percent)] = hist.Percentile(d.Buckets, percent)
			default:
				lacking[hist.Name(percent)] = true
			}
		}
	}
	warn := func(message string) {
		s.Notes = append(s.Notes, measure.Note{Code: "stored-options", Severity: measure.Warning, Origin: measure.Origin{Source: f.Source},
			Message: message, Advice: "Store and compare with the same flags."})
	}
	if len(lacking) > 0 {
		warn(fmt.Sprintf("This result was stored without %s, which only the raw logs can give.", strings.Join(slices.Sorted(maps.Keys(lacking)), ", ")))
	}
	if options.Logs.Skip > 0 && len(s.Timelines) > 0 && !slices.ContainsFunc(s.Notes, func(n measure.Note) bool { return n.Code == "start-skipped" }) {
		warn("--skip cannot change a stored result; its runs count as they did when it was stored.")
	}
}
