package report

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"reflect"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/measure"
)

// terminalControl matches what encoding/json leaves as it is, but a terminal would obey.
var terminalControl = regexp.MustCompile(`[\x{7f}-\x{9f}\x{202a}-\x{202e}\x{2066}-\x{2069}]`)

// writeJSON encodes the result without its lists, and puts their items in a few at a time, so that the whole is never in memory.
func writeJSON(w io.Writer, result *compare.Result, _ Options) error {
	bare := *result
	lists := takeLists(&bare)
	rest, err := json.MarshalIndent(&bare, "", " ")
	if err != nil {
		return err
	}
	rest = withoutControls(rest)
	out := bufio.NewWriterSize(w, 64<<10) // it keeps its first error for Flush
	for _, l := range lists {
		opening := "\n \"" + l.name + "\": ["
		before, after, _ := bytes.Cut(rest, []byte(opening))
		_, _ = out.Write(before)
		_, _ = out.WriteString(opening)
		if err := l.write(out); err != nil {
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

func (l jsonList) write(out *bufio.Writer) error {
	if series, isSeries := reflect.TypeAssert[[]measure.Series](l.items); isSeries {
		return writeItems(out, piecesOfSeries(series), encodePiece)
	}
	if histories, isHistories := reflect.TypeAssert[[]compare.History](l.items); isHistories {
		return writeItems(out, piecesOfHistories(histories), encodePiece)
	}
	return writeItems(out, l.items.Seq(), func(i *reflect.Value, to *itemEncoder) ([]byte, error) {
		return to.encode(l.items.Index(int(i.Int())).Addr(), itemIndent)
	})
}

// itemIndent stands before each line of an item in a list of the result.
const itemIndent = "  "

type itemEncoder struct {
	text    bytes.Buffer
	encoder *json.Encoder
	room    pieceRoom
}

// encode returns a text that holds until the next call.
func (e *itemEncoder) encode(item reflect.Value, indent string) ([]byte, error) {
	if e.text.Reset(); e.encoder == nil {
		e.encoder = json.NewEncoder(&e.text)
	}
	e.encoder.SetIndent(indent, " ")
	err := e.encoder.Encode(item.Interface())
	return bytes.TrimSuffix(e.text.Bytes(), []byte("\n")), err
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

// writeItems encodes a batch of items on all cores, each into a buffer that the next batch uses again.
func writeItems[T any](out *bufio.Writer, items iter.Seq[T], encode func(*T, *itemEncoder) ([]byte, error)) error {
	const batch = 64
	var encoders [batch]itemEncoder
	var texts [batch][]byte
	var faults [batch]error
	separator := "\n" + itemIndent
	for some := range group.Batches(items, batch) {
		group.InParts(len(some), func(from, to int) {
			for i := from; i < to; i++ {
				texts[i], faults[i] = encode(&some[i], &encoders[i])
			}
		})
		if err := cmp.Or(faults[:]...); err != nil {
			return err
		}
		for i := range some {
			_, _ = out.WriteString(separator)
			_, _ = out.Write(withoutControls(texts[i]))
			separator = ",\n" + itemIndent
		}
	}
	_, err := out.WriteString("\n ")
	return err
}

func withoutControls(data []byte) []byte {
	if !slices.ContainsFunc(data, func(c byte) bool { return c >= 0x7f }) {
		return data
	}
	return terminalControl.ReplaceAllFunc(data, func(match []byte) []byte { return fmt.Appendf(nil, `\u%04x`, bytes.Runes(match)[0]) })
}
