package paths

import (
	"cmp"
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/phrase"
)

// findVariants tries each field of the paths for the variant, and takes the likeliest.
// Without a name that says which is the baseline, only a comparison has variants.
//
//	q1/master.txt, q1/patched.txt, q2/...  variants master and patched
//	ext4/q1.txt, xfs/q1.txt, xfs/q2.txt    variants ext4 and xfs, in a comparison
func (a *arrangement) findVariants() {
	saved := savedSettings(a.files)
	var named, guessed []*reading
	for depth := 0; len(reachingLevel(a.files, depth)) > 0; depth++ {
		l := newLevel(a.files, depth, a.Base)
		named = append(named, l.readingsWith(a.Base)...)
	}
	if len(named) == 0 && a.Compare && a.findVariantsInLabels() {
		return
	}
	for depth := 0; a.Compare && len(reachingLevel(a.files, depth)) > 0 && !slices.ContainsFunc(named, isSound); depth++ {
		guessed = append(guessed, newLevel(a.files, depth, "").guesses()...)
	}
	for _, r := range slices.Concat(named, guessed) {
		r.followsSetting = followSetting(r.sides, saved)
	}
	slices.SortStableFunc(named, compareNamed)
	slices.SortStableFunc(guessed, compareGuesses)
	if len(named) == 0 && a.Compare && a.Base == "" {
		named = a.findUnmarked(guessed)
	}
	if len(named) > 0 {
		a.doubtVariants(named[0], slices.Concat(named[1:], guessed))
		a.takeVariants(named[0])
	} else if a.Compare && !a.preferOwnVariants(guessed) && len(guessed) > 0 {
		a.takeVariants(guessed[0])
	}
}

// findUnmarked takes plain names for the baseline, unless another field may as well be the variant.
func (a *arrangement) findUnmarked(guessed []*reading) []*reading {
	for depth := 0; len(reachingLevel(a.files, depth)) > 0; depth++ {
		r := newLevel(a.files, depth, "").unmarked()
		if r == nil {
			continue
		}
		rivals := func(other *reading) bool {
			return isSound(other) && !other.namesCases() && !other.follows(r) && (other.followsSetting || other.namesChanges() || other.depth != depth)
		}
		if !slices.ContainsFunc(guessed, rivals) && !slices.ContainsFunc(a.files, func(f *entry) bool { return f.holdsBaseline("") }) {
			return []*reading{r}
		}
	}
	return nil
}

func isSound(r *reading) bool { return r.sharesLoad && r.paired > 0 }

// compareNamed puts first the readings whose sides have something in common, and among those the outermost.
func compareNamed(x, y *reading) int {
	return cmp.Or(trueFirst(x.paired > 0, y.paired > 0), trueFirst(x.sharesLoad, y.sharesLoad), trueFirst(!x.countsUp(), !y.countsUp()),
		trueFirst(x.isSure(), y.isSure()))
}

// compareGuesses orders the readings that no name bears out, the likeliest first.
func compareGuesses(x, y *reading) int {
	const step = 0.2 // a grid with a few holes is as good as a full one
	return cmp.Or(trueFirst(x.paired > 0, y.paired > 0), trueFirst(x.sharesLoad, y.sharesLoad), trueFirst(!x.namesCases(), !y.namesCases()),
		cmp.Compare(math.Round(y.paired/step), math.Round(x.paired/step)), trueFirst(x.followsSetting, y.followsSetting), trueFirst(x.sharesScript, y.sharesScript),
		trueFirst(x.namesChanges(), y.namesChanges()), trueFirst(!x.isNumeric(), !y.isNumeric()),
		x.depth-y.depth, x.place()-y.place(), len(x.sides)-len(y.sides))
}

func trueFirst(x, y bool) int {
	switch {
	case x == y:
		return 0
	case x:
		return -1
	}
	return 1
}

// preferOwnVariants reports whether files of results name the baseline themselves. Files
// of another kind beside them are then set aside, as the trace of a script beside its table is.
func (a *arrangement) preferOwnVariants(guessed []*reading) bool {
	results := group.Filter(a.files, (*entry).isResults)
	holders := group.Filter(results, func(f *entry) bool { return f.holdsBaseline(a.Base) })
	if len(holders) == 0 {
		return false
	}
	families := familiesOf(holders)
	others := group.Filter(results, func(f *entry) bool { return !families[f.content().family] && !f.Prose && f.Stored == nil })
	if len(guessed) > 0 && isSound(guessed[0]) && !guessed[0].namesCases() && !slices.Contains(slices.Concat(guessed[0].sides...), holders[0]) &&
		len(others) >= 2*len(guessed[0].sides) {
		first := guessed[0].variants()[0]
		a.notes = append(a.notes, note.GroupingDoubt.Say("The variants were taken from this file, but %s beside it could be variants too, and were not used.",
			phrase.Listed(guessed[0].variants(), 4)).Advise("To compare those, pass --base "+label.ShellWord(first)+".").In(holders[0].Source))
	}
	a.setAside(others, "it names no variant, and "+holders[0].Source+" does")
	return true
}

func familiesOf(files []*entry) map[string]bool {
	families := map[string]bool{}
	for _, file := range files {
		families[file.content().family] = true
	}
	return families
}

// takeVariants labels each file with its variant. A file that the reading passed over,
// such as master-io.csv, gets the longest variant that its name holds.
func (a *arrangement) takeVariants(r *reading) {
	known := r.variants()
	a.fromPaths = true
	for _, file := range reachingLevel(a.files, r.depth) {
		n := &file.names[r.depth]
		c, found := r.cuts[n.title()]
		if !found {
			c = findVariant(n.words, known)
		}
		if c.variant == "" {
			continue
		}
		a.setLabel(&file.Labels, label.Variant, c.variant)
		n.take(c.span)
	}
	families := familiesOf(slices.Concat(r.sides...))
	a.setAside(group.Filter(a.files, func(f *entry) bool {
		return f.isResults() && f.variant() == "" && f.Stored == nil && !families[f.content().family]
	}), "it belongs to no variant, and is of another kind than the results that do")
	// In a report they stand for themselves.
	a.strays = group.Filter(a.files, func(f *entry) bool {
		return a.Compare && r.named && f.isResults() && !f.hasVariant() && f.Stored == nil && len(f.names) > r.depth && !f.holdsBaseline(a.Base)
	})
	dropVariantNames(a.files)
}

// findVariant looks for each variant in some words, and then for what tells it from the others:
// "io_lz4" belongs to pgbench_lz4, if that stands beside pgbench_off.
func findVariant(words string, variants []string) cut {
	for _, texts := range [][]string{variants, cores(variants)} {
		var best cut
		for i, text := range texts {
			if at, found := findWord(words, text); found && at.end-at.start > best.end-best.start {
				best = cut{variants[i], span{at.start, at.end, asVariant}}
			}
		}
		if best.variant != "" {
			return best
		}
	}
	return cut{}
}

// dropVariantNames takes each file's variant out of its names, so that
// master/master-q1.txt pairs with patch/patch-q1.txt. A number may recur by chance, and stays.
func dropVariantNames(files []*entry) {
	for _, file := range files {
		variant := file.variant()
		for i := range file.names {
			n := &file.names[i]
			if at, found := findWord(n.words, variant); found && (!onlyNumber.MatchString(variant) || i < len(file.names)-1 && file.Path == "") {
				n.take(span{at.start, at.end, incidental})
			}
		}
	}
}
