package turns

// round has the baseline's run and the candidate's.
type round [2]placed

// lead is 1 if the baseline went first, -1 if the candidate did, and 0 if nothing shows it.
func (r round) lead() float64 {
	switch {
	case r[0].precedes(r[1]):
		return 1
	case r[1].precedes(r[0]):
		return -1
	}
	return 0
}

// roundsOf pairs neighbours, or returns nil if the runs do not fall into rounds. One side may have
// some runs to spare, in one round of five. Only a regular order then shows which lost their partners.
//
//	A B B A B A    three rounds
//	A B B A B A B  an A is missing from A B A B A B A B: three rounds, without the second B
//	A A B B        none
func roundsOf(all []placed, spare int) []round {
	if spare == 0 {
		return follow(all, 0, func(_ int, next placed) int { return next.side })
	}
	if spare > ((len(all)-spare)/2+1)/5 {
		return nil
	}
	for _, firsts := range [][2]int{{0, 0}, {0, 1}, {1, 1}, {1, 0}} {
		if rounds := follow(all, spare, func(number int, _ placed) int { return firsts[number%2] }); rounds != nil {
			return rounds
		}
	}
	return nil
}

// follow cuts the runs into rounds that begin with the given sides, and passes over just so many runs without a partner.
func follow(all []placed, spare int, first func(number int, next placed) int) (rounds []round) {
	for number, i := 0, 0; i < len(all); number++ {
		if i > 0 && !inTurn(all[i-1], all[i]) {
			return nil
		}
		if i+1 == len(all) || all[i].side != first(number, all[i]) || all[i+1].side == all[i].side {
			if i, spare = i+1, spare-1; spare < 0 {
				return nil
			}
			continue
		}
		var r round
		r[all[i].side], r[all[i+1].side] = all[i], all[i+1]
		rounds, i = append(rounds, r), i+2
	}
	return rounds
}

// inTurn holds between two rounds. Without a clock, each file has rounds of its own.
func inTurn(p, q placed) bool { return p.precedes(q) || p.at == 0 && p.Source != q.Source }
