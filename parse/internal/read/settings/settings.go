// Package settings reads the configuration that people save beside their runs:
// pg_settings, SHOW ALL, postgresql.conf and other files of key=value lines.
package settings

import (
	"path"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/hide"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/table"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// ReadTable claims the dumps of pg_settings and SHOW ALL.
//
//	name           | setting | unit
//	shared_buffers | 16384   | 8kB   shared_buffers = 128MB
func ReadTable(doc *text.Doc) ([]block.Block, error) {
	var blocks []block.Block
	for _, t := range table.Find(doc, table.Wanted{Header: namesSettings}) {
		if err := t.Accept(); err != nil {
			return nil, err
		}
		name, value, units := t.Index("name"), t.Index("setting", "current_setting"), t.Index("unit")
		values := map[string]string{}
		for _, row := range t.Rows {
			step := ""
			if units >= 0 && !table.IsNull(row.Cells[units]) {
				step = row.Cells[units]
			}
			if row.Cells[name] != "" {
				values[strings.ToLower(row.Cells[name])] = unit.Setting(row.Cells[value], step)
			}
		}
		if len(values) > 0 {
			blocks = append(blocks, settingsBlock(doc, t.First, t.Last, values))
		}
	}
	return blocks, nil
}

// ReadAlone claims the settings in a file that no other reader has taken.
func ReadAlone(doc *text.Doc) ([]block.Block, error) {
	if blocks := readShown(doc); blocks != nil {
		return blocks, nil
	}
	return readAssigned(doc), nil
}

var settingName = regexp.MustCompile(`^[a-z]+([_.][a-z]+)+$`)

// readShown claims the results of SHOW for single settings, in a file of which no
// other reader has claimed a line.
//
//	 work_mem
//	----------
//	 64MB
//	(1 row)
func readShown(doc *text.Doc) []block.Block {
	if slices.ContainsFunc(doc.Lines, func(line text.Line) bool { return line.Claimed }) {
		return nil
	}
	var blocks []block.Block
	for i := 0; i+3 < len(doc.Lines); i++ {
		name, rule := strings.TrimSpace(doc.Lines[i].Text), strings.TrimSpace(doc.Lines[i+1].Text)
		if len(rule) > 2 && strings.Trim(rule, "-") == "" && settingName.MatchString(name) && !strings.HasPrefix(name, "pg_") &&
			strings.HasPrefix(doc.Lines[i+3].Text, "(1 ") {
			doc.Claim(i, i+3)
			blocks = append(blocks, settingsBlock(doc, i, i+3, map[string]string{name: unit.Setting(doc.Lines[i+2].Text, "")}))
		}
	}
	return blocks
}

func namesSettings(columns []table.Column) bool {
	has := func(names ...string) bool {
		return slices.ContainsFunc(columns, func(c table.Column) bool { return slices.Contains(names, c.Name) })
	}
	return has("name") && has("setting", "current_setting")
}

var (
	// The separator is = as in postgresql.conf, or | as psql -At prints it.
	assignment = regexp.MustCompile(`^\s*(?:export\s+)?([A-Za-z_][\w.-]*)\s*(?:=\s*('(?:[^'\\]|''|\\.)*'|"[^"]*"|[^#]*?)\s*(?:#.*)?|\|([^|]*)(?:\|(\d*[a-zA-Z]{1,3})(?:\|.*)?|\|.*)?)$`)
	// postgresql.conf allows the equals sign to be left out.
	bareAssignment = regexp.MustCompile(`^\s*([a-z]+(?:[_.][a-z\d]+)+|include)\s+('[^']*'|[^\s#']+)()()\s*(?:#.*)?$`)
)

// longestSetting keeps the expressions away from files that are one long line.
const longestSetting = 64 << 10

// readAssigned claims a file that holds nothing but settings and comments. As in
// postgresql.conf, the last value of a setting is the one that counts.
//
//	work_mem = '64MB'  # for sorts
//	export PGPORT=5433
//	shared_buffers|16384|8kB
func readAssigned(doc *text.Doc) []block.Block {
	values := map[string]string{}
	assigned := false
	for _, line := range doc.Lines {
		content := strings.TrimSpace(line.Text)
		if line.Claimed || len(content) > longestSetting {
			return nil
		}
		if content == "" || content[0] == '#' {
			continue
		}
		m := assignment.FindStringSubmatch(content)
		assigned = assigned || m != nil
		if m == nil {
			m = bareAssignment.FindStringSubmatch(content)
		}
		if m == nil {
			return nil
		}
		values[strings.ToLower(m[1])] = unit.Setting(unquote(m[2]+m[3]), m[4])
	}
	if !assigned {
		return nil
	}
	doc.Claim(0, len(doc.Lines)-1)
	return []block.Block{settingsBlock(doc, 0, len(doc.Lines)-1, values)}
}

func unquote(value string) string {
	if len(value) >= 2 && value[0] == value[len(value)-1] && strings.ContainsAny(value[:1], `'"`) {
		return strings.NewReplacer("''", "'", `\'`, "'").Replace(value[1 : len(value)-1])
	}
	return value
}

func settingsBlock(doc *text.Doc, first, last int, values map[string]string) block.Block {
	own := make(map[string]string, len(values))
	for name, value := range values {
		own[strings.Clone(name)] = strings.Clone(hide.Setting(name, value)) // or they would hold on to a dump a hundred times their size
	}
	return block.Block{
		Kind: block.Settings, FirstLine: doc.Lines[first].Number, LastLine: doc.Lines[last].Number,
		Content: unit.Plural(len(values), "setting"), Settings: own,
	}
}

// ApplyAlterSystem lets postgresql.auto.conf override the postgresql.conf beside it, as the server does.
func ApplyAlterSystem(files []*block.File) {
	overriding := map[string]map[string]string{}
	for _, file := range files {
		if folder, name := path.Split(file.Source); name == "postgresql.auto.conf" {
			overriding[folder+"postgresql.conf"] = file.Blocks[0].Settings
		}
	}
	for _, file := range files {
		for name := range overriding[file.Source] {
			delete(file.Blocks[0].Settings, name)
		}
	}
}
