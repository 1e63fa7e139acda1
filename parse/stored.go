package parse

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/assemble"
)

// newestSchema is the last version of the stored document that can be read.
const newestSchema = 1

var (
	// A tool may have reordered the keys, so that any of them comes first.
	storedKey = regexp.MustCompile(`^\s*\{\s*"(schema|generator|answer|margin_pct|noise_pct|gate|sweep|comparisons|summaries|unmatched|setting_changes|` +
		`descriptions|io_profiles|latencies|change_points|histories|variants|series|distributions|io|timelines|runs|settings|files|notes)"\s*:`)
	storedMark = regexp.MustCompile(`"generator"\s*:\s*"pgverdict"|^\s*\{\s*"answer"\s*:\s*\{\s*"details"`)
)

func mayBeStored(head []byte) bool {
	return bytes.HasPrefix(bytes.TrimSpace(head), []byte("{")) && (storedKey.Match(head) || storedMark.Match(head))
}

// readStored keeps a damaged file's error for later, since the file may yet be skipped.
func (r *reading) readStored(format string, file *assemble.File, content *bufio.Reader) error {
	data, err := io.ReadAll(content)
	if err != nil {
		return fmt.Errorf("%s: %w", file.Source, err)
	}
	if !storedMark.Match(data) {
		return readText(file, bytes.NewReader(data), nil, r.Options)
	}
	file.Stored = &assemble.Stored{}
	if err := decodeStored(data, file.Stored); err != nil {
		file.Stored.Err = storedError(file.Source, data, err)
	}
	return nil
}

func decodeStored(data []byte, stored *assemble.Stored) error {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(data, &fields); err != nil {
		return err
	}
	switch schema, err := strconv.Atoi(string(fields["schema"])); {
	case err != nil || schema < 1:
		return fmt.Errorf("its schema is %.20s, not a version number", cmp.Or(string(fields["schema"]), "missing"))
	case schema > newestSchema:
		return newerSchemaError(schema)
	}
	stored.History = bytes.ContainsRune(fields["histories"], '{')
	if err := json.Unmarshal(data, &stored.Set); err != nil {
		return err
	}
	stored.Series = slices.DeleteFunc(stored.Series, func(s measure.Series) bool { return s.Derived })
	stored.Notes = slices.DeleteFunc(stored.Notes, func(n measure.Note) bool { return n.Derived })
	return checkStored(fields, &stored.Set)
}

type newerSchemaError int

func (e newerSchemaError) Error() string {
	return fmt.Sprintf("it has schema %d, and this pgverdict reads up to schema %d; upgrade pgverdict", int(e), newestSchema)
}

func storedError(source string, data []byte, err error) error {
	if _, newer := errors.AsType[newerSchemaError](err); newer {
		return fmt.Errorf("%s: %w", source, err)
	}
	if syntax, broken := errors.AsType[*json.SyntaxError](err); broken {
		source += fmt.Sprintf(":%d", 1+bytes.Count(data[:min(int(syntax.Offset), len(data))], []byte("\n")))
	}
	if mistyped, is := errors.AsType[*json.UnmarshalTypeError](err); is {
		err = fmt.Errorf("%s cannot be a %s", mistyped.Field, mistyped.Value)
	}
	return fmt.Errorf("%s: this stored result is damaged: %w; write it anew from the raw files", source, err)
}

// settleStored skips the stored results that may only restate other files of
// their input, and keeps the variant that the input picks.
func settleStored(input *Input, files []*assemble.File, history bool) error {
	stored := group.Filter(files, func(f *assemble.File) bool { return f.Stored != nil })
	raw := group.Filter(files, func(f *assemble.File) bool { return f.Stored == nil && f.Measures() })
	points := slices.ContainsFunc(stored, func(f *assemble.File) bool { return !f.Stored.History })
	if len(raw) > 0 || len(stored) == 0 {
		if input.Variant != "" {
			return fmt.Errorf("%s#%s: only pgverdict's own JSON has variants to pick by name; give a block's number, or use --where", input.Path, input.Variant)
		}
	} else if input.Block != 0 {
		input.Variant, input.Block = strconv.Itoa(input.Block), 0
	}
	if len(stored) == 0 {
		return nil
	}
	restates := restating(raw, history)
	for _, file := range stored {
		switch {
		case restates(file):
			file.Stored, file.Skipped = nil, "it is a report that pgverdict wrote, and raw files lie beside it"
		case file.Stored.History && points:
			file.Stored, file.Skipped = nil, "it is a history that pgverdict wrote, and single results lie beside it"
		case file.Stored.Err != nil:
			return file.Stored.Err
		case input.Variant != "":
			if err := file.KeepVariant(input.Variant); err != nil {
				return err
			}
		}
	}
	return nil
}
