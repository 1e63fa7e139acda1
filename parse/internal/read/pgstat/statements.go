package pgstat

import (
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/table"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// statementQuirks are what pg_stat_statements has beyond its descriptor.
var statementQuirks = quirks{aliases: statementAliases, recognises: reader.proofOfStatements}

// statementAliases are the usual names for a shortened text and for rounded times. An alias without a unit could be in any.
var statementAliases = map[string]string{
	"short_query": metric.Query, "query_text": metric.Query, "query_preview": metric.Query, "query_snippet": metric.Query, "statement": metric.Query, "sql": metric.Query,
	"left": metric.Query, "substring": metric.Query, "substr": metric.Query, "regexp_replace": metric.Query,
	"total_ms": metric.TotalExecTime.Column, "total_exec_ms": metric.TotalExecTime.Column,
	"mean_ms": metric.MeanExecTime.Name, "mean_exec_ms": metric.MeanExecTime.Name, "mean_exec_time_ms": metric.MeanExecTime.Name, "mean_time_ms": metric.MeanExecTime.Name,
	"avg_ms": metric.MeanExecTime.Name, "avg_time_ms": metric.MeanExecTime.Name,
}

var sqlStart = regexp.MustCompile(`(?i)^(/\*|--|\(*(select|insert|update|delete|merge|with|call|copy|create|vacuum|analyze|explain)\s)`)

// queryColumn finds the statement's text, or returns -1.
func queryColumn(columns []table.Column) int {
	if at := slices.IndexFunc(columns, func(c table.Column) bool { return c.Name == metric.Query }); at >= 0 {
		return at
	}
	return slices.IndexFunc(columns, func(c table.Column) bool { return statementAliases[c.Name] == metric.Query })
}

// proofOfStatements wants, without a queryid, counts of calls or a total time beside texts that are no mere names.
//
//	query,calls,total_exec_time       query,calls,total_exec_time
//	select $1,3,0.2   a dump          q1,3,0.2   results
func (r reader) proofOfStatements(t *table.Table) proof {
	p := r.proofByColumns(t)
	if p != likely {
		return p
	}
	query := queryColumn(t.Columns)
	isSQL := func(row table.Row) bool { return sqlStart.MatchString(row.Cells[query]) }
	if query < 0 || t.Index(metric.Calls.Column, metric.TotalExecTime.Column) < 0 || !slices.ContainsFunc(t.Rows, isSQL) {
		return none
	}
	return likely
}

// addTotalsOfMeans gives the rows of a dump that has means but no totals the product, which can be subtracted.
func addTotalsOfMeans(doc *text.Doc, t *table.Table, rows []block.Row) error {
	mean := table.NumberColumn{Index: t.Index(metric.MeanExecTime.Name, "mean_time")}
	_, timed := rows[0].Values[metric.TotalExecTime.Column]
	_, timedAsOfOld := rows[0].Values["total_time"]
	if _, called := rows[0].Values[metric.Calls.Column]; mean.Index < 0 || !called || timed || timedAsOfOld {
		return nil
	}
	numbers, err := t.Numbers([]table.NumberColumn{mean})
	if err != nil {
		return err
	}
	for i, row := range t.Rows {
		value, known, err := numbers.Value(row, mean)
		switch {
		case err != nil:
			return err
		case value < 0:
			return t.CellError(row, mean.Index, "is negative, which no time can be")
		case known:
			calls := rows[i].Values[metric.Calls.Column]
			rows[i].Values[metric.TotalExecTime.Column], rows[i].TimeSlack = value*calls, calls*lex.Step(strings.Replace(row.Cells[mean.Index], ",", ".", 1))/2
		}
	}
	doc.Note(t.First, note.TotalFromMean.Say("This dump has no total_exec_time, so that is taken to be %s times calls.", t.Columns[mean.Index].Spelling))
	return nil
}

// copyEscapes are the line breaks and tabs of COPY's text form, and psql's spelling of a carriage return.
var copyEscapes = strings.NewReplacer(`\\`, `\`, `\n`, "\n", `\r`, " ", `\t`, " ")

// quotedOrComment finds comments, and passes over what only looks like one.
var quotedOrComment = regexp.MustCompile(`(?s)'[^']*'|"[^"]*"|/\*.*?\*/|--[^\n]*`)

// oneLine gives a statement the same text in every form, each of which breaks and pads lines in its own way.
// It leaves out comments: the view keeps those of the first call, which may carry that call's own tags.
func oneLine(query string) string {
	if strings.Contains(query, `\`) {
		query = copyEscapes.Replace(query)
	}
	words := strings.Fields(query)
	if text.ContainsAny(query, "--", "/*") {
		bare := strings.Fields(quotedOrComment.ReplaceAllStringFunc(query, func(part string) string {
			if part[0] == '-' || part[0] == '/' {
				return " "
			}
			return part
		}))
		if len(bare) > 0 { // a shortened text may be all comment
			words = bare
		}
	}
	return strings.Join(words, " ")
}

// noteUnprivileged says that the server withheld some texts, whose rows then count as one statement.
func noteUnprivileged(doc *text.Doc, t *table.Table) {
	query := queryColumn(t.Columns)
	if query >= 0 && slices.ContainsFunc(t.Rows, func(row table.Row) bool { return row.Cells[query] == "<insufficient privilege>" }) {
		doc.Note(t.First, note.TextsWithheld.Say("The server withheld the texts of other users' statements, so those count as one."))
	}
}
