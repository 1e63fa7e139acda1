// Package stored decodes the JSON that pgverdict wrote into a measure.Set, and
// fits that set in among the other inputs of a call.
package stored

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"

	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/parse/internal/block"
)

// newestSchema is the last version of the stored document that can be read.
const newestSchema = 1

var (
	// A tool may have reordered the keys, so that any of them comes first.
	firstKey = regexp.MustCompile(`^\s*\{\s*"(schema|generator|answer|margin_pct|noise_pct|gate|sweep|comparisons|summaries|unmatched|setting_changes|` +
		`descriptions|io_profiles|latencies|change_points|histories|variants|series|distributions|io|counters|events|timelines|runs|settings|files|notes)"\s*:`)
	ownMark = regexp.MustCompile(`"generator"\s*:\s*"pgverdict"|^\s*\{\s*"answer"\s*:\s*\{\s*"details"`)
)

// MayBe reports whether the start of a file could be that of a stored result.
func MayBe(head []byte) bool {
	return bytes.HasPrefix(bytes.TrimSpace(head), []byte("{")) && (firstKey.Match(head) || ownMark.Match(head))
}

// Decode returns nil for JSON that is not pgverdict's. It keeps a damaged
// file's error for later, since the file may yet be skipped.
func Decode(source string, data []byte) *block.Stored {
	if !ownMark.Match(data) {
		return nil
	}
	stored := &block.Stored{}
	if err := decode(data, stored); err != nil {
		stored.Err = decodeError(source, data, err)
	}
	return stored
}

func decode(data []byte, stored *block.Stored) error {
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
	stored.Set = sets.AsRead(&stored.Set)
	if err := checkNumbers(fields); err != nil {
		return err
	}
	if len(stored.Runs) == 0 && !sets.Measures(&stored.Set) {
		return errors.New("it holds no measurement")
	}
	return sets.Check(&stored.Set)
}

type newerSchemaError int

func (e newerSchemaError) Error() string {
	return fmt.Sprintf("it has schema %d, and this pgverdict reads up to schema %d; upgrade pgverdict", int(e), newestSchema)
}

// decodeError adds the file, the line if it is known, and what to do.
func decodeError(source string, data []byte, err error) error {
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
