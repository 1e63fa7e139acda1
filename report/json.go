package report

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"reflect"
	"strings"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/regexp"
)

// terminalControl matches what encoding/json leaves as it is, but a terminal would obey.
var terminalControl = regexp.MustCompile(`[\x{7f}-\x{9f}\x{202a}-\x{202e}\x{2066}-\x{2069}]`)

// writeJSON encodes the result without its lists, and puts their items in a few at a time, so that the whole is never in memory.
func writeJSON(w io.Writer, result *compare.Result, _ Options) error {
	bare := *result
	lists := takeLists(&bare)
	rest, err := encodeJSON(&bare, "")
	if err != nil {
		return err
	}
	out := bufio.NewWriter(w) // it keeps its first error for Flush
	for _, l := range lists {
		opening := "\n \"" + l.name + "\": ["
		before, after, _ := bytes.Cut(rest, []byte(opening))
		_, _ = out.Write(before)
		_, _ = out.WriteString(opening)
		if err := writeItems(out, l.items); err != nil {
			return err
		}
		rest = after
	}
	_, _ = out.Write(append(rest, '\n'))
	return out.Flush()
}

type jsonList struct {
	name  string
	items reflect.Value
}

// takeLists empties the lists that are always written, and returns those that had items, in the order of their fields.
func takeLists(result *compare.Result) (lists []jsonList) {
	whole := reflect.ValueOf(result).Elem()
	for _, field := range reflect.VisibleFields(whole.Type()) {
		name, value := field.Tag.Get("json"), whole.FieldByIndex(field.Index)
		if value.Kind() == reflect.Slice && value.Len() > 0 && name != "" && !strings.ContainsAny(name, ",-") {
			lists = append(lists, jsonList{name, value.Slice(0, value.Len())})
			value.Set(value.Slice(0, 0))
		}
	}
	return lists
}

func writeItems(out *bufio.Writer, items reflect.Value) error {
	const batch = 64
	separator := "\n  "
	for first := 0; first < items.Len(); first += batch {
		count := min(batch, items.Len()-first)
		texts, faults := make([][]byte, count), make([]error, count)
		group.InParts(count, func(from, to int) {
			for i := from; i < to; i++ {
				texts[i], faults[i] = encodeJSON(items.Index(first+i).Addr().Interface(), "  ")
			}
		})
		if err := cmp.Or(faults...); err != nil {
			return err
		}
		for _, text := range texts {
			_, _ = out.WriteString(separator)
			_, _ = out.Write(text)
			separator = ",\n  "
		}
	}
	_, err := out.WriteString("\n ")
	return err
}

func encodeJSON[T any](value T, prefix string) ([]byte, error) {
	data, err := json.MarshalIndent(value, prefix, " ")
	if bytes.ContainsFunc(data, func(r rune) bool { return r >= 0x7f }) {
		data = terminalControl.ReplaceAllFunc(data, func(match []byte) []byte { return fmt.Appendf(nil, `\u%04x`, bytes.Runes(match)[0]) })
	}
	return data, err
}
