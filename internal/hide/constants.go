package hide

import (
	"strings"

	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/internal/sqltoken"
)

// constantsInSQL makes a ? of each string, number and comment.
func constantsInSQL(sql string) string {
	var out strings.Builder
	var last sqltoken.Token
	for _, t := range sqltoken.All(sql) {
		// A plan's conditions refer to its other parts by number.
		namesSubplan := t.Kind == sqltoken.Number && (last.Text == "SubPlan" || last.Text == "InitPlan")
		if t.Kind == sqltoken.String || t.Kind == sqltoken.Comment || t.Kind == sqltoken.Number && !namesSubplan {
			out.WriteByte('?')
		} else {
			out.WriteString(t.Text)
		}
		if !t.IsBlank() {
			last = t
		}
	}
	return out.String()
}

// constantsInText hides the constants of any SQL that the text holds. The 5433 of "psql -p 5433" stays.
func constantsInText(text string) string {
	return rewriter{sql: func(sql string, _ int) string { return constantsInSQL(sql) }}.rewrite(text, 0)
}

var quotation = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

// constantsInMessage also hides each quotation that is no statement. In a piece of a line, or in
// the server's error, nothing tells what was a constant: invalid input syntax for type integer: "abc".
func constantsInMessage(message string) string {
	hideQuotation := func(quoted string) string {
		if startsStatement(quoted[1:]) {
			return quoted
		}
		return `"?"`
	}
	return byLine(message, func(line string) string {
		return aroundExamples(line, func(part string) string { return constantsInText(quotation.ReplaceAllStringFunc(part, hideQuotation)) })
	})
}

func constantsInAdvice(advice string) string { return aroundExamples(advice, constantsInText) }

// aroundExamples spares the quotations that are our own, as in "master: 12 ms".
func aroundExamples(sentence string, change func(string) string) string {
	var out strings.Builder
	done := 0
	for _, at := range quotation.FindAllStringIndex(sentence, -1) {
		if before := sentence[done:at[0]]; strings.HasSuffix(before, " as in ") || strings.HasSuffix(before, " such as ") {
			out.WriteString(change(before) + sentence[at[0]:at[1]])
			done = at[1]
		}
	}
	return out.String() + change(sentence[done:])
}

// byLine keeps a statement that was cut short from swallowing the advice below it.
func byLine(message string, change func(string) string) string {
	lines := strings.Split(message, "\n")
	for i, line := range lines {
		lines[i] = change(line)
	}
	return strings.Join(lines, "\n")
}
