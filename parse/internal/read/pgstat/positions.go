package pgstat

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/table"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

var (
	lsn = regexp.MustCompile(`^([0-9A-F]{1,8})/([0-9A-F]{1,8})$`)
	// Other LSNs, such as a standby's replay_lsn, do not say how much this server wrote.
	positionName = regexp.MustCompile(`^(pg_)?(current_)?(wal_)?(insert_|flush_)?lsn$`)
	sideName     = regexp.MustCompile(`^(wal_)?(lsn_)?(?:(?P<before>` + lex.BeforeWords + `)|(?P<after>` + lex.AfterWords + `))(_lsn)?$`)
)

// ReadPositions claims WAL positions, as snapshots of the bytes written so far.
//
//	pg_current_wal_lsn    start_lsn | end_lsn      0/1A2B3C8
//	0/1A2B3C8             0/1A2B3C8 | 0/3F00A10    by itself on a line, as from psql -t
func ReadPositions(doc *text.Doc) ([]block.Block, error) {
	if !slices.ContainsFunc(doc.Lines, mayHoldPosition) {
		return nil, nil
	}
	found := table.Find(doc, table.Wanted{Header: func(columns []table.Column) bool { return positionColumns(columns) != nil }})
	blocks, err := Blocks(doc, group.Filter(found, holdsOnlyPositions), "the WAL position", func(t *table.Table) ([]block.Snapshot, error) {
		var snapshots []block.Snapshot
		columns, clock := positionColumns(t.Columns), clockColumn(t, nil)
		for _, row := range t.Rows {
			at := t.At
			if clock >= 0 {
				at, _ = lex.ParseTimestamp(row.Cells[clock]) // the zero time stands for unknown
			}
			for _, column := range columns {
				snapshots = append(snapshots, positionAt(doc, row.LineOf(column), row.Cells[column], at))
			}
		}
		return snapshots, nil
	})
	return append(blocks, barePositions(doc)...), err
}

func mayHoldPosition(line text.Line) bool {
	slash := strings.IndexByte(line.Text, '/')
	return !line.Claimed && slash > 0 && slash+1 < len(line.Text) && strings.Trim(line.Text[slash-1:slash+2], "0123456789ABCDEF") == "/"
}

// positionColumns returns a before and an after, or else the one position.
func positionColumns(columns []table.Column) []int {
	side := func(group int) int {
		return slices.IndexFunc(columns, func(c table.Column) bool {
			match := sideName.FindStringSubmatch(c.Name)
			return match != nil && match[group] != "" && strings.Contains(c.Name, "lsn")
		})
	}
	if !slices.ContainsFunc(columns, func(c table.Column) bool { return strings.Contains(c.Name, "lsn") }) {
		return nil
	}
	if before, after := side(sideName.SubexpIndex("before")), side(sideName.SubexpIndex("after")); before >= 0 && after >= 0 {
		return []int{before, after}
	}
	if at := slices.IndexFunc(columns, func(c table.Column) bool { return positionName.MatchString(c.Name) || sideName.MatchString(c.Name) }); at >= 0 {
		return []int{at}
	}
	return nil
}

// holdsOnlyPositions leaves alone a table of results that also has LSNs.
func holdsOnlyPositions(t *table.Table) bool {
	columns, clock := positionColumns(t.Columns), clockColumn(t, nil)
	return len(t.Rows) > 0 && (len(columns) == 1 || len(t.Rows) == 1) && !slices.ContainsFunc(t.Rows, func(row table.Row) bool {
		for i, cell := range row.Cells {
			if !lsn.MatchString(cell) && (slices.Contains(columns, i) || i != clock && !namesSnapshot(t.Columns[i].Name)) {
				return true
			}
		}
		return false
	})
}

// barePositions wants six digits after the slash, which "10/10" lacks, and a second position unless the file has nothing else.
func barePositions(doc *text.Doc) []block.Block {
	const leastDigits = 6
	var lines []int
	others := false
	for i, line := range doc.Lines {
		cell := strings.TrimSpace(line.Text)
		if !line.Claimed && len(cell)-strings.IndexByte(cell, '/') > leastDigits && mayHoldPosition(line) && lsn.MatchString(cell) {
			lines = append(lines, i)
		} else {
			others = others || cell != ""
		}
	}
	if len(lines) == 1 && others {
		return nil
	}
	return group.Map(lines, func(i int) block.Block {
		doc.Claim(i, i)
		doc.Lines[i].Statistics = true
		return block.Block{Kind: block.Snapshots, FirstLine: doc.Lines[i].Number, LastLine: doc.Lines[i].Number, Content: "1 snapshot of the WAL position",
			Snapshots: []block.Snapshot{positionAt(doc, i, strings.TrimSpace(doc.Lines[i].Text), lex.Moment{})}}
	})
}

func positionAt(doc *text.Doc, line int, cell string, at lex.Moment) block.Snapshot {
	halves := lsn.FindStringSubmatch(cell)
	high, _ := strconv.ParseUint(halves[1], 16, 32) // the pattern allows only what fits
	low, _ := strconv.ParseUint(halves[2], 16, 32)
	row := block.Row{Labels: measure.Labels{}, Line: doc.Lines[line].Number, Values: map[string]float64{metric.WALBytes.Column: float64(high<<32 | low)}}
	return block.Snapshot{Origin: doc.Origin(line), View: metric.WALPosition, At: at, Rows: []block.Row{row}}
}
