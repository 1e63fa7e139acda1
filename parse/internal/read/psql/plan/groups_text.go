package plan

import (
	"slices"
	"strings"
	"unicode/utf8"

	lists "github.com/pgverdict/pgverdict/internal/group"

	"github.com/pgverdict/pgverdict/internal/regexp"
)

const identifier = `(?:"(?:[^"]|"")*"|[^\s".]+)`

// writtenRelation is the field for the name after "on", with its quotes. No other format has it.
const writtenRelation = "Written Relation"

var (
	// nodeTitle matches "Index Scan using orders_pkey on shop.orders o", and gives its type, index, relation and alias.
	nodeTitle = regexp.MustCompile(`^(\pL.*?)(?: using (?:` + identifier + `\.)?(` + identifier + `))?(?: on (?:` + identifier + `\.)*(` + identifier + `)(?: (` + identifier + `))?.*)?$`)
	figures   = regexp.MustCompile(` ?\((?:cost=|actual |never executed)`)
	subplan   = regexp.MustCompile(`^(?:(?:Init|Sub)Plan\b.*|CTE ` + identifier + `(?: --.*)?)$`)
	worker    = regexp.MustCompile(`^(?:JIT for w|W)orker \d+: ?`)
	// nextFigure matches the names in "Buckets: 1024 (originally 512) Batches: 1 Memory Usage: 9kB".
	nextFigure = regexp.MustCompile(`(?:^| )(Sort Methods?|(?:Average |Peak )?(?:Memory|Disk)(?: Usage)?|Maximum Storage|Storage|Buckets|Batches|Planned Partitions|` +
		`Hits|Misses|Evictions|Overflows|(?:Full-sort|Pre-sorted) Groups): `)
	setting     = regexp.MustCompile(`(?:^|, )([\w.]+) = '`)
	triggerTime = regexp.MustCompile(`^Trigger\b.*: (?:time=([\d.]+) )?calls=`)
	jitTotal    = regexp.MustCompile(`Total ([\d.]+) ms`)
)

// textTree follows the rows of a plan in the TEXT format.
type textTree struct {
	parsed
	// open are the nodes from the top down to the latest, with the indentation of their arrows.
	open []level
	// subplan is the name that the next node takes.
	subplan string
	// worker takes the details that are further right than its own line.
	worker level
	// section is set from the first row that is about the whole statement.
	section string
}

// groupsOfText gives a node's details to the latest node, and so needs the indentation only for the arrows.
func groupsOfText(rows []row) parsed {
	t := textTree{parsed: parsed{top: &group{line: rows[0].line}, isText: true}}
	rows = withoutBreaks(rows)
	for _, r := range rows {
		if t.worker.group != nil && r.indent <= t.worker.indent {
			t.worker = level{}
		}
		switch {
		case r.text == "":
		case isElision(r.text) || isRemarkOfCut(r.text):
			t.flawed(r.line, linesLeftOut)
		case isChild(r.text) || len(t.open) == 0 && !isDetail(r.text) && (hasEstimates(r.text) || bareNode.MatchString(r.text)):
			t.addNode(r)
		case len(t.open) == 0:
			t.flawed(r.line, startMissing)
		case subplan.MatchString(r.text):
			t.closeTo(r.indent)
			t.subplan, _, _ = strings.Cut(r.text, " --") // an author's remark
		case t.worker.group != nil:
			addDetail(t.worker.group, r.text)
		case worker.MatchString(r.text):
			t.worker = level{group: t.open[len(t.open)-1].open("Workers", r.line), indent: r.indent}
			addDetail(t.worker.group, worker.ReplaceAllString(r.text, ""))
		case t.readStatementRow(r):
		case hasEstimates(r.text):
			t.flawed(r.line, "this node has lost its arrow")
		default:
			addDetail(t.open[len(t.open)-1].group, r.text)
		}
	}
	if t.subplan != "" {
		t.flawed(rows[len(rows)-1].line, endsEarly)
	}
	t.checkIndentation(rows)
	return t.parsed
}

var cutWords = regexp.MustCompile(`(?i)^(?:\.\.\.|…|[\[<(].*\b(?:cut|snip\w*|omitted|truncated|skipped|removed|more)\b)`)

// isRemarkOfCut knows what authors put in the place of lines: "[20 lines cut]", "... and so on".
func isRemarkOfCut(line string) bool {
	first, _ := utf8.DecodeRuneInString(line)
	return strings.ContainsRune(".…[<(", first) && cutWords.MatchString(line)
}

// withoutBreaks joins to a detail the piece that a mail has moved to the left margin.
//
//	      Buffers: shared hit=12 read=7, temp
//	read=40 written=40
func withoutBreaks(rows []row) []row {
	const mostPieces = 40
	whole := make([]row, 0, len(rows))
	pieces := 0
	for _, r := range rows {
		last := len(whole) - 1
		if last < 0 || r.text == "" || pieces == mostPieces || r.indent > rows[0].indent || isOwnRow(r.text) || isElision(r.text) || isRemarkOfCut(r.text) ||
			hasEstimates(r.text) || !isDetail(whole[last].text+" x") {
			whole, pieces = append(whole, r), 0
			continue
		}
		whole[last].text += " " + r.text
		pieces++
	}
	return whole
}

// closeTo ends the nodes that cannot be the parent of a row so far right.
func (t *textTree) closeTo(indent int) {
	for len(t.open) > 1 && t.open[len(t.open)-1].indent >= indent {
		t.open = t.open[:len(t.open)-1]
	}
}

func (t *textTree) addNode(r row) {
	parent, name := t.top, "Plan"
	if t.subplan == "" {
		t.closeTo(r.indent)
	}
	if len(t.open) > 0 {
		parent, name = t.open[len(t.open)-1].group, "Plans"
	} else if isChild(r.text) {
		t.flawed(r.line, startMissing)
	}
	g := parent.open(name, r.line)
	if !describeNode(g, strings.TrimLeft(r.text, "-> ")) {
		t.flawed(r.line, "this node cannot be read in full")
	}
	if t.subplan != "" {
		g.set("Subplan Name", t.subplan)
	}
	t.open, t.subplan, t.section, t.worker = append(t.open, level{group: g, indent: r.indent}), "", "", level{}
}

// checkIndentation doubts a plan whose arrows all stand at the margin, if a node that may or may not have children comes before another.
func (t *textTree) checkIndentation(rows []row) {
	if len(t.open) == 0 || slices.ContainsFunc(rows, func(r row) bool { return isChild(r.text) && r.indent > rows[0].indent+1 }) {
		return
	}
	children := t.open[0].below("Plans")
	for _, child := range children[:max(0, len(children)-1)] {
		if _, kind := cutMode(child.text("Node Type")); inputsOf(kind).most > 0 || child.text("Subplan Name") != "" {
			t.flawed(child.line, indentationLost)
		}
	}
}

// readStatementRow reads what follows the nodes, and reports whether the row is of that part.
func (t *textTree) readStatementRow(r row) bool {
	name, value, _ := strings.Cut(r.text, ":")
	switch m := triggerTime.FindStringSubmatch(r.text); {
	case m != nil:
		t.top.open("Triggers", r.line).set("Time", m[1])
	case name == "Settings":
		addSettings(t.top.open(name, r.line), strings.TrimSpace(value))
	case name == "JIT":
		t.top.open(name, r.line)
	case t.section == "JIT" && (name == "Functions" || name == "Timing"):
		jit := t.top.latest("JIT").groups[0]
		if total := jitTotal.FindStringSubmatch(value); total != nil {
			jit.open(name, r.line).set("Total", total[1])
		} else {
			jit.set(name, strings.TrimSpace(value))
		}
		return true
	case name != "Planning" && name != "Serialization" && !strings.EqualFold(name, "Planning Time") && !strings.EqualFold(name, "Execution Time"):
		return t.section != ""
	}
	t.section = name
	return true
}

// addSettings reads "work_mem = '64MB', search_path = 'a, b'". The server does not escape the values.
func addSettings(g *group, list string) {
	all := setting.FindAllStringSubmatchIndex(list, -1)
	for n, at := range all {
		end := len(list)
		if n+1 < len(all) {
			end = all[n+1][0]
		}
		if value, closed := strings.CutSuffix(list[at[1]:end], "'"); closed {
			g.set(list[at[2]:at[3]], value)
		}
	}
}

// fieldsOfDetail reads a line that comes again in every run. It is nil for one that opens a group, which cannot be shared.
var fieldsOfDetail = lists.Memo(func(line string) []field {
	var g group
	if readDetail(&g, line); slices.ContainsFunc(g.fields, func(f field) bool { return f.many != nil }) {
		return nil
	}
	return g.fields
})

// addDetail gives a line below a node the fields that JSON has for it.
func addDetail(g *group, line string) {
	if known := fieldsOfDetail(line); known != nil {
		g.fields = append(g.fields, known...)
	} else {
		readDetail(g, line)
	}
}

func readDetail(g *group, line string) {
	name, value, _ := strings.Cut(line, ": ")
	switch at := nextFigure.FindStringIndex(line); {
	case name == "Buffers":
		addBuffers(g, value)
	case name == "Heap Blocks":
		setPairs(g, value, heapFields)
	case at != nil && at[0] == 0:
		addFigures(g, line)
	default:
		g.set(name, value)
	}
}

// addBuffers reads "shared hit=12 read=7, temp written=40".
func addBuffers(g *group, counts string) {
	title := func(word string) string { return strings.ToUpper(word[:1]) + word[1:] }
	pool := ""
	for word := range strings.FieldsSeq(strings.ReplaceAll(counts, ",", " ")) {
		if use, count, isCount := strings.Cut(word, "="); isCount && use != "" {
			g.set(pool+" "+title(use)+" Blocks", count)
		} else {
			pool = title(word)
		}
	}
}

// addFigures reads a line with several names.
//
//	Sort Method: external merge Disk: 14504kB    "Sort Method", "Sort Space Type" and "Sort Space Used"
func addFigures(g *group, line string) {
	all := nextFigure.FindAllStringSubmatchIndex(line, -1)
	for n, at := range all {
		end := len(line)
		if n+1 < len(all) {
			end = all[n+1][0]
		}
		name, value := line[at[2]:at[3]], line[at[1]:max(at[1], end)]
		amount, _, _ := strings.Cut(value, " ")
		amount = strings.TrimSuffix(amount, "kB")
		switch name {
		case "Full-sort Groups", "Pre-sorted Groups":
			g = g.open(name, g.line)
		case "Sort Method", "Storage":
			g.set(name, value)
		case "Memory", "Disk":
			g.set("Sort Space Type", name)
			g.set("Sort Space Used", amount)
		case "Peak Memory", "Peak Disk":
			g.open("Sort Space "+strings.TrimPrefix(name, "Peak "), g.line).set("Peak Sort Space Used", amount)
		case "Memory Usage":
			g.set("Peak Memory Usage", amount)
		case "Batches":
			g.set("Hash Batches", amount)
		default:
			g.set(name, amount)
		}
	}
}
