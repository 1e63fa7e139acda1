package positions

import (
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
)

// manyConstants are more than anyone writes out as queries of their own.
const manyConstants = 25

var constant = regexp.MustCompile(`'[^']*'$|-?\d[\d.]*$`)

// withoutConstant makes "id = ?" of "id = 7".
func withoutConstant(condition string) string { return constant.ReplaceAllString(condition, "?") }

// randomColumns finds the conditions whose constants were drawn at random, and so tell
// nothing: no two scripts share one, or there are many and few recur.
//
//	master.txt   id = 7 / id = 52 / id = 31
//	patched.txt  id = 9 / id = 66 / id = 4     gives "id = ?"
func randomColumns(scripts []script, plans map[measure.Origin]*block.Plan) map[string]bool {
	type use struct {
		script    int
		condition string
	}
	var uses []use
	withPlans := map[int]bool{}
	for n, s := range scripts {
		for _, t := range s.timings {
			if plan := plans[t.origin()]; plan != nil {
				withPlans[n] = true
				uses = append(uses, group.Map(plan.Conditions, func(condition string) use { return use{n, condition} })...)
			}
		}
	}
	random := map[string]bool{}
	for _, column := range group.By(uses, func(u use) string { return withoutConstant(u.condition) }) {
		constants, inScripts := len(group.By(column, func(u use) string { return u.condition })), len(group.Unique(column))
		unshared := len(withPlans) > 1 && inScripts == constants
		// A constant that a script repeats was chosen, if only for that script.
		random[withoutConstant(column[0].condition)] = len(column) < 2*inScripts && (unshared || constants > manyConstants)
	}
	return random
}
