package prose

import (
	"strings"

	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

var picking = regexp.MustCompile(`(?i)\b(outliers?|(best|worst|slowest|fastest|highest|lowest)( and \w+)?( runs?| results?)?) (were |was |are |have been )?(removed|dropped|excluded|discarded|eliminated|filtered|omitted)|` +
	`\b(remov|dropp?|exclud|discard|eliminat|ignor|omitt?|filter|thr[eo]w)(e|ed|ing|n)?( out| away)?( the| some| any| all| a few| \d+| two| one)* (outliers?|worst|best|slowest|fastest|highest|lowest|noisy|extreme)|` +
	`\b(best|fastest|top|middle) (\d+ |two |three |five )?(runs? |results? )?(out )?of (\d+|three|five|ten)\b|\b\d+ (results|runs) out of \d+|\bwithout (the )?outliers|\bcherry-?picked|` +
	`\b(kept|keeping|took|taking|picked|picking|chose|showing|reporting)( only| just)? the (\d+ |two |three |five )?(best|fastest|middle|lowest|highest)( \d+| two| three| five)?( runs?| results?| ones?| times?|[.,;:)]|$)|` +
	`\b(threw (away|out)|discarded|dropped|excluded|removed) (\d+|one|two|three|some|a few|a couple of) (\w+ )?(runs?|results?)\b|\btrimmed mean`)

// denial matches the end of a text that denies what follows, such as "I did not ".
var denial = regexp.MustCompile(`(?i)\b(no|not|non|never|without|n't)[ -]+(\w+ )?$|n't (\w+ )?$`)

// notePickedRuns notes each different phrase that admits to picking runs, even across a line break.
//
//	These are the best 3 of 10 runs.    noted
//	Outliers were removed.              noted
//	I did not drop any outliers.        not noted
func notePickedRuns(doc *text.Doc) {
	if !doc.HasLine(pickingWords.MatchString) {
		return
	}
	said := map[string]bool{}
	for i := 0; i < len(doc.Lines); i++ {
		line := doc.Lines[i].Text
		if !pickingWords.MatchString(line) {
			continue
		}
		if i+1 < len(doc.Lines) {
			line += " " + doc.Lines[i+1].Text
		}
		if i > 0 {
			line = doc.Lines[i-1].Text + " " + line
		}
		line = strings.Join(strings.Fields(line), " ")
		at := picking.FindStringIndex(line)
		if at == nil || denial.MatchString(line[:at[0]]) {
			continue
		}
		if phrase := line[at[0]:at[1]]; !said[phrase] {
			said[phrase] = true
			doc.Note(i, note.FilteredRuns.Say(
				"The text says %q, so intervals from its runs are too narrow. Runs that were picked vary less than they should.",
				strings.TrimRight(phrase, ".,;:)")))
		}
	}
}

// pickingWords spare most lines being joined with their neighbours for the pattern.
var pickingWords = regexp.AnyOfInAnyCase("outlier", "best", "worst", "est ", "out of", "top ", "middle ", "noisy", "extreme",
	"cherry", "threw", "discarded", "dropped", "excluded", "removed", "trimmed", "fastest", "lowest", "highest")
