package psql

import (
	"regexp"
	"strconv"
	"strings"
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

// table reads an aligned result whose header is line i.
func (r *reader) table(i int) (int, bool) {
	if !r.free(i+1) || !rule.MatchString(r.lines[i+1]) {
		return i, false
	}
	header := r.lines[i]
	last, hasFooter := r.tableEnd(i + 1)
	// A heading may be underlined too, but is not padded as a header is.
	padded := r.indent(i) > r.indent(i+1) || columnGap.MatchString(header) || header == "QUERY PLAN"
	if !hasFooter && (!padded || r.isTiming(i)) {
		return i, false
	}
	isPlan := strings.Contains(strings.ToLower(header), "plan") || strings.Contains(header, "explain")
	if r.current.execution != nil {
		r.endResult()
	}
	r.printed(columnGap.ReplaceAllString(header, ", "))
	for row := i + 2; isPlan && row <= last; row++ {
		r.planTimes(row)
	}
	r.take(i, last)
	return last, true
}

// tableEnd finds the footer that follows the rule at line top, or else the last row.
func (r *reader) tableEnd(top int) (last int, hasFooter bool) {
	last = top
	for i := top + 1; r.free(i); i++ {
		line, padded := r.lines[i], r.indent(i) > r.indent(top)
		switch {
		case footer.MatchString(line):
			return i, true
		case line == "" && !padded && (!r.free(i+1) || !footer.MatchString(r.lines[i+1])),
			rule.MatchString(line), !padded && (prompt.MatchString(line) || r.isTiming(i)):
			return last, false
		case padded && last == i-1 && !r.isTiming(i):
			last = i
		}
	}
	return last, false
}

// shortOutput reads a command tag, or the footer of a result that is not aligned.
func (r *reader) shortOutput(i int) (int, bool) {
	if line := r.lines[i]; line[0] != '(' && line != strings.ToUpper(line) {
		return i, false // tags are in capitals; this spares prose the expressions
	}
	if m := tag.FindStringSubmatch(r.lines[i]); m != nil {
		name := m[1] + m[2] + m[3]
		// The COMMIT that ends a request of several statements does not make it setup.
		if setup := isSetup(name); !setup || r.current.header == "" || r.current.setupTag {
			r.printed(name).setupTag = setup
		}
		r.take(i, i)
		return i, true
	}
	m := footer.FindStringSubmatch(r.lines[i])
	if m == nil {
		return i, false
	}
	header := ""
	if rows, err := strconv.Atoi(m[1]); err == nil && rows < len(r.loose) {
		top := len(r.loose) - rows - 1
		header = r.lines[r.loose[top]]
		r.take(r.loose[top], i)
		r.loose = r.loose[:top]
		if strings.Trim(header, "-+─┼┌┬┐├┤└┴┘") == "" || strings.IndexAny(header, "|│") == 0 {
			header = r.boxedHeader()
		}
	}
	r.takeRows()
	r.printed(columnGap.ReplaceAllString(header, ", "))
	r.take(i, i)
	return i, true
}

// boxedHeader finds the header of a table with a frame: its first line of cells.
func (r *reader) boxedHeader() string {
	for _, i := range r.loose {
		if strings.IndexAny(r.lines[i], "|│") == 0 {
			return strings.Trim(r.lines[i], "|│ ")
		}
	}
	return ""
}

// message reads an error or a notice.
func (r *reader) message(i int) (int, bool) {
	line := r.lines[i]
	var at []int
	if mayFail(line) {
		at = failure.FindStringIndex(line)
	}
	if at == nil || isNoticeText(line[:at[1]]) {
		if !strings.ContainsAny(line, ":^") && !strings.HasPrefix(line, "Cancel") || !notice.MatchString(line) {
			return i, false
		}
		r.take(i, i)
		return i, true
	}
	if r.current.execution != nil {
		r.endResult()
	}
	if r.current.failure == "" {
		r.current.failure = line
	}
	last := r.messageEnd(i)
	r.take(i, last)
	return last, true
}

func mayFail(line string) bool { return hasColon(line) || strings.Contains(line, "connection") }

// isNoticeText reports whether the word for an error is only quoted by a notice.
func isNoticeText(start string) bool {
	return strings.Contains(start, "NOTICE: ") || strings.Contains(start, "WARNING: ") || strings.Contains(start, "INFO: ")
}

// messageEnd finds the end of an error's details, which may be any text, by the timing that follows.
func (r *reader) messageEnd(first int) int {
	for i := first + 1; r.free(i) && i <= first+maxMessageLines; i++ {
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
