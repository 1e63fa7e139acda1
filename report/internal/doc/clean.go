package doc

import (
	"reflect"

	"github.com/pgverdict/pgverdict/internal/label"
)

// Clean spells out the control characters in every string of the document, so
// that no format, written to a terminal or into a mail, carries any.
func (d *Document) Clean() { rewrite(reflect.ValueOf(d).Elem(), label.Printable, false) }

// Clipped returns a copy in which no text has more than so many letters. The pattern, which is for pasting, is whole or absent.
func (d *Document) Clipped(letters int) *Document {
	clipped := *d
	rewrite(reflect.ValueOf(&clipped).Elem(), func(text string) string { return ClipTo(text, letters) }, true)
	if clipped.Pattern != d.Pattern {
		clipped.Pattern = ""
	}
	return &clipped
}

// rewrite changes every string. With copying, what the value points to stays as it is.
func rewrite(value reflect.Value, change func(string) string, copying bool) {
	switch value.Kind() {
	case reflect.String:
		value.SetString(change(value.String()))
	case reflect.Pointer:
		if value.IsNil() {
			return
		}
		if copying {
			own := reflect.New(value.Type().Elem())
			own.Elem().Set(value.Elem())
			value.Set(own)
		}
		rewrite(value.Elem(), change, copying)
	case reflect.Struct:
		for i := range value.NumField() {
			rewrite(value.Field(i), change, copying)
		}
	case reflect.Slice, reflect.Array:
		if copying && value.Kind() == reflect.Slice && value.Len() > 0 {
			value.Set(reflect.AppendSlice(reflect.Zero(value.Type()), value))
		}
		for i := range value.Len() {
			rewrite(value.Index(i), change, copying)
		}
	default:
	}
}
