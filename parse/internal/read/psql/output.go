package psql

import (
	"strconv"
	"strings"

	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

const failureWords = `ERROR|FATAL|PANIC|FEHLER|ERREUR|ERRORE|FATALE|ERRO|FEL|FATALT|ОШИБКА|ВАЖНО|ПАНИКА|ПОМИЛКА|ФАТАЛЬНО|` +
	`BŁĄD|KATASTROFALNY|CHYBA|HATA|ΣΦΑΛΜΑ|შეცდომა|错误|致命错误|錯誤|오류|치명적오류|エラー`

var (
	rule   = regexp.MustCompile(`^[-─═][-+─┼═╪]{2,}$`)
	footer = regexp.MustCompile(`^\((\d+)(?: ?(?:rows?|Zeilen?|lignes?|filas?|rig[ah]e?|rad(?:er)?|linhas?|registros?|wiersz\pL*|řád\pL*|satır)|[ 개]*[^\x00-\x7f]+(?: 행)?)\)$`)
	tag    = regexp.MustCompile(`^(?:(INSERT) \d+ \d+|(SELECT|UPDATE|DELETE|MERGE|COPY|FETCH|MOVE) \d+|` +
		`((?:CREATE|ALTER|DROP|DISCARD|DEALLOCATE|CLOSE|DECLARE|REFRESH|TRUNCATE|LOCK)(?: [A-Z]+){1,3}|START TRANSACTION|SET CONSTRAINTS|` +
		`(?:COMMIT|ROLLBACK) PREPARED|PREPARE TRANSACTION|SET|RESET|BEGIN|COMMIT|ROLLBACK|SAVEPOINT|RELEASE|DO|CALL|VACUUM|ANALYZE|` +
		`CHECKPOINT|CLUSTER|REINDEX|PREPARE|DEALLOCATE|GRANT|REVOKE|COMMENT|LOAD|LISTEN|UNLISTEN|NOTIFY))$`)
	failure = regexp.MustCompile(`^(?:.{0,200}: )?(?:` + failureWords + `) ?[:：]|^psql:.*:\d+: error: |` +
		`^(?:psql:.*: )?(?:server closed the connection unexpectedly|connection to server was lost)`)
	notice = regexp.MustCompile(`^psql:.*:\d+: |^Cancel request sent|^\^C|^\^$|^(?:NOTICE|WARNING|INFO|LOG|DEBUG|DETAIL|HINT|CONTEXT|` +
		`LOCATION|LINE \d+|HINWEIS|WARNUNG|ATTENTION|AVISO|NOTIFICA|ATTENZIONE|NOTIS|VARNING|ЗАМЕЧАНИЕ|ПРЕДУПРЕЖДЕНИЕ|注意|警告) ?: `)
	columnGap = regexp.MustCompile(` ?[|│] ?`)
)

// maxMessageLines bounds the search for the timing that ends an error's details.
const maxMessageLines = 50

// readTable reads an aligned result whose header is line i.
func (r *reader) readTable(i int) (int, bool) {
	if !r.isFree(i+1) || !rule.MatchString(r.lines[i+1]) {
		return i, false
	}
	header := r.lines[i]
	last, hasFooter := r.tableEnd(i + 1)
	// A heading may be underlined too, but is not padded as a header is.
	padded := r.indent(i) > r.indent(i+1) || columnGap.MatchString(header)
	if !hasFooter && (!padded || r.isTiming(i)) {
		return i, false
	}
	r.endFinishedPlan()
	r.addOutput(columnGap.ReplaceAllString(header, ", "))
	// A function may return only the times of a plan.
	if text.ContainsAny(strings.ToLower(header), "plan", "explain") {
		for row := i + 2; row <= last; row++ {
			r.readPlanTimes(row)
		}
	}
	r.take(i, last)
	return last, true
}

// tableEnd finds the footer, such as "(3 rows)", that follows the rule at line top,
// or else the last row that is padded as psql pads them.
func (r *reader) tableEnd(top int) (last int, hasFooter bool) {
	last = top
	for i := top + 1; r.isFree(i); i++ {
		line, padded := r.lines[i], r.indent(i) > r.indent(top)
		switch {
		case footer.MatchString(line):
			return i, true
		case line == "" && !padded && (!r.isFree(i+1) || !footer.MatchString(r.lines[i+1])),
			rule.MatchString(line), !padded && (prompt.MatchString(line) || r.isTiming(i)):
			return last, false
		case padded && last == i-1 && !r.isTiming(i):
			last = i
		}
	}
	return last, false
}

// readTagOrFooter reads a command tag such as "INSERT 0 5", or the footer of a result
// that is not aligned. The footer's count leads back to the header.
//
//	id|total
//	7|1250
//	(1 row)   the header "id, total"
func (r *reader) readTagOrFooter(i int) (int, bool) {
	if line := r.lines[i]; line[0] != '(' && line != strings.ToUpper(line) {
		return i, false // tags are in capitals; this spares prose the expressions
	}
	if m := tag.FindStringSubmatch(r.lines[i]); m != nil {
		name := m[1] + m[2] + m[3]
		// The COMMIT that ends a request of several statements does not make it setup.
		// Nor does the DROP VIEW after a plan rename that.
		if setup := isSetup(name); r.current.execution == nil && (!setup || r.current.header == "" || r.current.setupTag) {
			r.addOutput(name).setupTag = setup
		}
		r.take(i, i)
		return i, true
	}
	m := footer.FindStringSubmatch(r.lines[i])
	if m == nil {
		return i, false
	}
	header := ""
	if rows, err := strconv.Atoi(m[1]); err == nil && rows < len(r.unknown) {
		top := len(r.unknown) - rows - 1
		header = r.lines[r.unknown[top]]
		r.take(r.unknown[top], i)
		r.unknown = r.unknown[:top]
		if strings.Trim(header, "-+─┼┌┬┐├┤└┴┘") == "" || strings.IndexAny(header, "|│") == 0 {
			header = r.boxedHeader()
		}
	}
	r.takeRows()
	r.addOutput(columnGap.ReplaceAllString(header, ", "))
	r.take(i, i)
	return i, true
}

// boxedHeader finds the header of a table with a frame: its first line of cells, as in "│ count │".
func (r *reader) boxedHeader() string {
	for _, i := range r.unknown {
		if strings.IndexAny(r.lines[i], "|│") == 0 {
			return strings.Trim(r.lines[i], "|│ ")
		}
	}
	return ""
}

// readMessage reads an error or a notice.
func (r *reader) readMessage(i int) (int, bool) {
	line := r.lines[i]
	var at []int
	if mayBeFailure(line) {
		at = failure.FindStringIndex(line)
	}
	if at == nil || isNoticeText(line[:at[1]]) {
		if !strings.ContainsAny(line, ":^") && !strings.HasPrefix(line, "Cancel") || !notice.MatchString(line) {
			return i, false
		}
		r.take(i, i)
		return i, true
	}
	r.endFinishedPlan()
	if r.current.failure == "" {
		r.current.failure = line
	}
	last := r.messageEnd(i)
	r.take(i, last)
	return last, true
}

// mayBeFailure is quick, and true of every line that the expression failure matches.
func mayBeFailure(line string) bool { return hasColon(line) || strings.Contains(line, "connection") }

// isNoticeText reports whether the word for an error is only quoted, as in "NOTICE: ERROR: retrying".
func isNoticeText(start string) bool {
	return strings.Contains(start, "NOTICE: ") || strings.Contains(start, "WARNING: ") || strings.Contains(start, "INFO: ")
}

// messageEnd finds the last line of an error. Its details may be any text, so they
// count only if a timing follows them.
//
//	ERROR:  syntax error at or near "FORM"
//	LINE 1: SELECT * FORM t;
//	                 ^                      the last line
//	Time: 0.210 ms
func (r *reader) messageEnd(first int) int {
	for i := first + 1; r.isFree(i) && i <= first+maxMessageLines; i++ {
		line := r.lines[i]
		if r.isTiming(i) {
			return i - 1
		}
		nextEcho := strings.HasSuffix(line, ";") && startsStatement(line) && r.indent(i) <= r.indent(first)
		if line == "" || nextEcho || failure.MatchString(line) || rule.MatchString(line) || tag.MatchString(line) || prompt.MatchString(line) {
			break
		}
	}
	return first
}
