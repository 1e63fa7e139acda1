package doc

import (
	"reflect"

	"github.com/pgverdict/pgverdict/internal/label"
)

// Clean spells out the control characters in every string of the document, so
// that no format, written to a terminal or into a mail, carries any.
func (d *Document) Clean() { clean(reflect.ValueOf(d).Elem()) }

func clean(value reflect.Value) {
	switch value.Kind() {
	case reflect.String:
		value.SetString(label.Printable(value.String()))
	case reflect.Pointer:
		if !value.IsNil() {
			clean(value.Elem())
		}
	case reflect.Struct:
		for i := range value.NumField() {
			clean(value.Field(i))
		}
	case reflect.Slice, reflect.Array:
		for i := range value.Len() {
			clean(value.Index(i))
		}
	default:
	}
}
