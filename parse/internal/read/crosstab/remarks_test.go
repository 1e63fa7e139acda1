package crosstab_test

import (
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/parse/internal/read/crosstab"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

func TestRowsThatArePooledDespiteTheirWordsGetANoteOrADoubt(t *testing.T) {
	const plain, doubt, noted = "master (ms),patched (ms),op;", "grouping-doubt", "runs-assumed"
	for name, c := range map[string]struct{ rows, want string }{
		"figures alike":                {plain + "41,35,ash;40,36,elm", noted},
		"the first between the others": {plain + "41,41,scan;29,38,sort;60,60,join", doubt},
		"only the candidate's differ":  {plain + "100,120,scan;101,121,scan;100,120,scan;100,90,sort;101,91,sort;100,90,sort", doubt},
		"a word above each block":      {plain + "40,9,scan;41,9,;40,9,;50,9,sort;51,9,;50,9,", doubt},
		"a blank for the usual case":   {plain + "10,9,;40,9,jit;11,9,;41,9,jit", doubt},
		"a blank beside a word":        {plain + "10,9,;400,390,jit", doubt},
		"hosts that differ a little":   {plain + "100,99,ash;100,99,ash;100,99,ash;103,99,elm;103,99,elm;103,99,elm", noted},
		"one remark":                   {plain + "81,75,cold;40,36,", ""},
		"one cold run":                 {plain + "81,75,cold;40,36,warm;41,36,warm", noted},
		"rows numbered as no":          {"no," + plain + "1,81,75,scan;2,40,36,sort", doubt},
		"dates":                        {plain + "81,75,2026-03-02;40,36,2026-03-03", ""},
		"clock times":                  {plain + "81,75,10:01:02;40,36,10:02:09", ""},
		"winners":                      {plain + "81,85,master;40,36,patched", ""},
		"a node called master":         {plain + "81,85,master;40,36,standby", doubt},
		"numbered runs":                {"run," + plain + "1,81,75,cold;2,40,36,warm", ""},
		"numbered runs of two cases":   {"run," + plain + "1,10,9,scan;2,11,9,scan;3,80,70,sort;4,81,70,sort", doubt},
		"numbered rows":                {"#," + plain + "1,81,75,scan;2,40,36,sort", doubt},
		"counts of runs":               {"iterations," + plain + "10,81,75,scan;500,40,36,sort", doubt},
	} {
		saved, err := text.Load("t.csv", strings.NewReader(strings.ReplaceAll(c.rows, ";", "\n")+"\n"))
		if err != nil {
			t.Fatal(err)
		}
		doc, got := saved.Split(nil), ""
		blocks, err := crosstab.Read(doc)
		for _, n := range doc.Notes {
			got += n.Code
		}
		if err != nil || len(blocks) != 1 || got != c.want {
			t.Errorf("%s: %d blocks, the notes %q, and %v", name, len(blocks), got, err)
		}
	}
}
