package plan

import (
	"strings"

	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

var (
	estimates = regexp.MustCompile(`\((cost=\d|actual (time|rows)=|never executed)`)
	// bareNode matches a node under COSTS OFF, or one whose estimates a mail has moved to the next line.
	bareNode = regexp.MustCompile(`^(?:(?:Parallel|Partial|Finalize|Async) )*(?:(?:[A-Z][A-Za-z]+ ){1,3}Scan\b|(?:Insert|Update|Delete|Merge) on \S|` +
		`(?:Nested Loop|Hash|Merge)(?: \w+){0,2} Join$|(?:Nested Loop|(?:Hash|Group|Mixed)?Aggregate|(?:Incremental )?Sort|Limit|Gather(?: Merge)?|` +
		`(?:Merge )?Append|Result|Unique|WindowAgg|Group|LockRows|ProjectSet|Materialize|(?:Hash)?SetOp.*)$)`)
	// ownDetail matches details that nothing but a plan has, so they are known without their node.
	ownDetail = regexp.MustCompile(`^(?:(?:JIT|Planning):$|Buffers: (?:shared|local|temp) \w+=|I/O Timings: |WAL: records=|Memory: used=|Serialization: time=|` +
		`Rows Removed by [\w ]+: |Heap (?:Fetches|Blocks): |(?:Index|Recheck|Hash|Merge|TID) Cond: |(?:Join |One-Time )?Filter: \(|Sort Method: |` +
		`Trigger .*: time=|Timing: Generation |Options: Inlining |(?:Generation|Inlining|Optimization|Emission) Time: |Buckets: \d.* Batches: )`)
	// detail matches the rest, whose names an author may use as well.
	detail = regexp.MustCompile(`^(?:(?:Init|Sub)Plan\b|CTE \S+$|(?:[\w-]+ ){0,3}(?:Key|Keys|Cond|Filter|Condition|Groups|Searches|Removed|Partitions|Tuples|Indexes)(?: \(.*\))?: |` +
		`(?:Output|Settings|Query Identifier|Query Text|Workers (?:Planned|Launched)|Worker \d+|Functions|Inlining|Optimization|Batches|Hits|Cache Mode|Storage|Window|` +
		`Order By|Inner Unique|Single Copy|Disabled|Function Call|Table Function Call|Sampling|Remote SQL|Relations|Params Evaluated|Conflict [\w ]+|Tuples [\w ]+|` +
		`Memory(?: Usage)?|Peak Memory Usage|Buffers|Group Key|Estimates|Replaces|Batch Size|Task Count|Tasks Shown)(?::|: .*)$)`)
	// input matches what is typed or echoed in a session, and heading what an author puts between plans.
	input   = regexp.MustCompile(`;$|^\\[a-z]|^\S*=[*!]?[#>]( |$)`)
	heading = regexp.MustCompile(`:$|^(#|==|--|\*\*)`)
)

// mostUnknown is how many lines in a row may be neither node nor known detail.
const mostUnknown = 40

func hasEstimates(line string) bool {
	return strings.Contains(line, "(") && estimates.MatchString(line)
}

func isChild(line string) bool { return strings.HasPrefix(line, "->") }

func isDetail(line string) bool { return ownDetail.MatchString(line) || detail.MatchString(line) }

// isOwnRow reports whether a line surely begins a row, and so is not the rest of the one above.
func isOwnRow(line string) bool {
	line = strings.TrimSpace(line)
	_, isTime := textTime(row{text: line})
	return isTime || strings.HasPrefix(line, "-> ") || isDetail(line) || isForeign(line)
}

// isForeign reports whether a line is psql's, the user's, or another plan's header.
func isForeign(line string) bool {
	line = strings.TrimSpace(line)
	_, isFooter := text.RowCount(line)
	return isFooter || text.IsTiming(line) || line == Header || input.MatchString(line)
}

// lookahead is a cursor that reads a row once, though it is looked at before its turn.
type lookahead struct {
	cursor
	after       cursor
	row         row
	has, peeked bool
}

func (c *lookahead) peek() (row, bool) {
	if !c.peeked {
		c.after, c.peeked = c.cursor, true
		c.row, c.has = c.after.next()
	}
	return c.row, c.has
}

func (c *lookahead) take() (row, bool) {
	r, has := c.peek()
	c.cursor, c.peeked = c.after, false
	return r, has
}

// nextWhole returns the next row with the pieces that a mail or a terminal broke off it.
//
//	->  Index Scan using orders_pkey on
//	orders  (cost=0.42..8.44 rows=1
//	width=4)                               one row
func (c *lookahead) nextWhole() (row, bool) {
	r, ok := c.take()
	for pieces := 0; ok && r.text != "" && pieces < mostUnknown; pieces++ {
		isOpen := strings.Count(r.text, "(") > strings.Count(r.text, ")")
		lacksEstimates := !hasEstimates(r.text) && (isChild(r.text) || strings.Contains(r.text, " on") && bareNode.MatchString(r.text))
		piece, has := c.peek()
		switch {
		case !has || piece.text == "":
			return r, true
		case strings.HasPrefix(piece.text, "(") && estimates.MatchString(piece.text[:min(len(piece.text), 20)]) && (hasEstimates(r.text) || isChild(r.text) || bareNode.MatchString(r.text)):
		case isOpen && strings.ContainsAny(piece.text, ")=") && !heading.MatchString(piece.text) && !isOwnRow(piece.text) && !bareNode.MatchString(piece.text):
		case lacksEstimates && hasEstimates(piece.text) && !isOwnRow(piece.text):
		default:
			return r, true
		}
		r.text += " " + piece.text
		c.take()
	}
	return r, ok
}

// readText reads a plan in the TEXT format, or an excerpt of one.
func readText(start cursor) body {
	c := lookahead{cursor: start}
	root, ok := c.nextWhole()
	if !ok || root.text == "" {
		return body{}
	}
	_, isTime := textTime(root)
	switch before, _, _ := strings.Cut(root.text, "("); {
	case strings.ContainsAny(before, text.Bars): // a cell of a wider table
	case hasEstimates(root.text), c.headed && (isTime || isChild(root.text) || isDetail(root.text) || bareNode.MatchString(root.text)):
		return readTree(start)
	case bareNode.MatchString(root.text):
		if below, _ := c.peek(); isChild(below.text) || ownDetail.MatchString(below.text) {
			return readTree(start)
		}
	case ownDetail.MatchString(root.text):
		return readExcerpt(root, c)
	}
	return body{}
}

// readTree reads from the top node down to the execution time. Indentation may be lost, so a line of
// unknown shape waits, and is the plan's only if a sure row follows.
//
//	Seq Scan on t  (cost=...
//	[20 lines cut]              the plan's, because of the next line
//	Planning Time: 0.1 ms
//	That was a cold cache.      not the plan's
func readTree(from cursor) body {
	c := lookahead{cursor: from}
	root, _ := c.nextWhole()
	b := body{rows: make([]row, 0, usualRows)}
	var waiting []row
	// Nothing below the top node is further left than its first child, the statement's own times aside.
	childIndent, afterGap := -1, false
	for r, ok := root, true; ok && len(waiting) < mostUnknown; r, ok = c.nextWhole() {
		time, isTime := textTime(r)
		switch {
		case r.line == root.line && !isTime:
		case isTime && (childIndent < 0 || r.indent <= childIndent+1):
			if len(b.times) > 0 && time.Planning {
				return b // the next run's
			}
			b.times = append(b.times, time)
		case isTime: // a task's own, in a distributed plan
		case isChild(r.text):
			if len(b.times) > 0 {
				return b
			}
			if childIndent < 0 {
				childIndent = r.indent
			}
		case r.text == "":
			if len(waiting) > 0 && !afterGap {
				return b
			}
			waiting, afterGap = append(waiting, r), true
			continue
		case isDetail(r.text) && !afterGap || ownDetail.MatchString(r.text):
		case isForeign(r.text) || hasEstimates(r.text) && !strings.HasPrefix(r.text, "Worker") && r.indent <= root.indent+1:
			return b
		case r.indent > root.indent+1 && len(waiting) == 0:
		case (afterGap || heading.MatchString(r.text)) && !isDetail(r.text) && !isElision(r.text):
			return b
		default:
			waiting = append(waiting, r)
			continue
		}
		b.rows, b.end = append(append(b.rows, waiting...), r), c.cursor
		waiting, afterGap = waiting[:0], false
		if n := len(b.times); n > 0 && !b.times[n-1].Planning {
			break
		}
	}
	return b
}

func isElision(line string) bool {
	return !strings.ContainsFunc(line, func(r rune) bool { return !strings.ContainsRune(".…[]() ", r) })
}

// readExcerpt reads details that stand without their node. The times between them are left to the caller.
func readExcerpt(first row, c lookahead) body {
	b := body{rows: []row{first}, end: c.cursor, excerpt: true}
	for {
		r, ok := c.nextWhole()
		_, isTime := textTime(r)
		// Below "JIT:" or "Planning:", the names that an author may use are the plan's too.
		inSection := strings.HasSuffix(first.text, ":") && (detail.MatchString(r.text) || r.indent > first.indent)
		if !ok || r.text == "" || isTime || isForeign(r.text) || !inSection && !ownDetail.MatchString(r.text) {
			return b
		}
		b.rows, b.end = append(b.rows, r), c.cursor
	}
}
