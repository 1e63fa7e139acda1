package headings

import (
	"strings"

	"github.com/pgverdict/pgverdict/internal/hide"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/read/psql"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

var (
	setCommand   = regexp.MustCompile(`(?i)^(?:alter\s+system\s+)?set\s+(?:session\s+|local\s+)?([\w.]+)\s*(?:=|\sto\s)\s*(.+)$`)
	resetCommand = regexp.MustCompile(`(?i)^(?:alter\s+system\s+)?reset\s+([\w.]+)$`)
	// psql's own variables are in upper case.
	setVariable = regexp.MustCompile(`^\\set +([a-z_][a-z\d_]*) +(\S.{0,99})$`)
	connection  = regexp.MustCompile(`^\\c(?:onnect)? +([\w.-]+)|^You are now connected to database "([^"]+)"`)
)

// sessionChanges finds the commands of a psql session after which the same
// statement means something else.
//
//	db=# set jit = off;
//	SET                    jit=off
//	db=# \set rows 1000    rows=1000
//	db=# \c big            database=big
func sessionChanges(doc *text.Doc) []block.Assignment {
	var all []block.Assignment
	for i, line := range doc.Lines {
		command := strings.TrimSpace(line.Text)
		if command == "SET" || command == "RESET" || command == "ALTER SYSTEM" {
			// Only its tag tells a command from the SET clause of an UPDATE.
			statement := strings.Trim(psql.WithoutPrompt(doc.Lines[max(0, i-1)].Text), " ;")
			all = append(all, parseSetOrReset(statement, line.Number)...)
		}
		if !strings.Contains(command, `\`) && !strings.HasPrefix(command, "You are") {
			continue
		}
		command = psql.WithoutPrompt(command)
		if m := setVariable.FindStringSubmatch(command); m != nil && !incidentalKey.MatchString(m[1]) {
			all = append(all, block.Assignment{Line: line.Number, Key: m[1], Value: hide.Setting(m[1], strings.Trim(m[2], "' "))})
		} else if m := connection.FindStringSubmatch(command); m != nil {
			all = append(all, block.Assignment{Line: line.Number, Key: "database", Value: m[1] + m[2]})
		}
	}
	return all
}

// parseSetOrReset returns the assignment that a statement makes, if any. RESET and SET ... TO DEFAULT give an empty value.
func parseSetOrReset(statement string, line int) []block.Assignment {
	if m := setCommand.FindStringSubmatch(statement); m != nil {
		value := strings.Trim(m[2], `'" `)
		if strings.EqualFold(value, "default") {
			value = ""
		}
		return []block.Assignment{{Line: line, Key: strings.ToLower(m[1]), Value: hide.Setting(m[1], value)}}
	}
	if m := resetCommand.FindStringSubmatch(statement); m != nil {
		return []block.Assignment{{Line: line, Key: strings.ToLower(m[1])}}
	}
	return nil
}
