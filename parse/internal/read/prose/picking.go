package prose

import (
	"regexp"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

var picking = regexp.MustCompile(`(?i)\b(outliers?|(best|worst|slowest|fastest|highest|lowest)( and \w+)?( runs?| results?)?) (were |was |are |have been )?(removed|dropped|excluded|discarded|eliminated|filtered|omitted)|` +
	`\b(remov|dropp?|exclud|discard|eliminat|ignor|omitt?|filter|thr[eo]w)(e|ed|ing|n)?( out| away)?( the| some| any| all| a few| \d+| two| one)* (outliers?|worst|best|slowest|fastest|highest|lowest|noisy|extreme)|` +
	`\b(best|fastest|top|middle) (\d+ |two |three |five )?(runs? |results? )?(out )?of (\d+|three|five|ten)\b|\b\d+ (results|runs) out of \d+|\bwithout (the )?outliers|\bcherry-?picked|` +
	`\b(kept|keeping|took|taking|picked|picking|chose|showing|reporting)( only| just)? the (\d+ |two |three |five )?(best|fastest|middle|lowest|highest)( \d+| two| three| five)?( runs?| results?| ones?| times?|[.,;:)]|$)|` +
	`\b(threw (away|out)|discarded|dropped|excluded|removed) (\d+|one|two|three|some|a few|a couple of) (\w+ )?(runs?|results?)\b|\btrimmed mean`)

// noteFiltering notes each paragraph that admits to picking runs.
func noteFiltering(doc *text.Doc) {
	said := map[string]bool{}
	for i := 0; i < len(doc.Lines); i++ {
		line := doc.Lines[i].Text
		if !mentionsPicking(line) {
			continue
		}
		if i+1 < len(doc.Lines) {
			line += " " + doc.Lines[i+1].Text
		}
		if i > 0 {
			line = doc.Lines[i-1].Text + " " + line
		}
		line = strings.Join(strings.Fields(line), " ")
		if at := picking.FindStringIndex(line); at != nil && !denial.MatchString(line[:at[0]]) && !said[line[at[0]:at[1]]] {
			said[line[at[0]:at[1]]] = true
			doc.Note(i, note.FilteredRuns.Say("The text says %q. Runs that were picked vary less than they should, so intervals from them are too narrow.",
				strings.TrimRight(line[at[0]:at[1]], ".,;:)")))
		}
	}
}

// mentionsPicking is a quick test that spares most lines the pattern.
func mentionsPicking(line string) bool {
	line = strings.ToLower(line)
	return slices.ContainsFunc([]string{"outlier", "best", "worst", "est ", "out of", "top ", "middle ", "noisy", "extreme", "cherry", "threw", "discarded", "dropped", "excluded", "removed", "trimmed", "fastest", "lowest", "highest"},
		func(word string) bool { return strings.Contains(line, word) })
}
