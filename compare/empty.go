package compare

import "reflect"

// fillEmpty replaces nil lists and maps by empty ones, so that JSON never has
// null for a list.
func fillEmpty(result *Result) { listFields{}.fill(reflect.ValueOf(result).Elem()) }

// listFields has, for each type of struct that was met, the indexes of the fields that may hold a list or a map.
type listFields map[reflect.Type][]int

func (known listFields) fill(value reflect.Value) {
	switch value.Kind() {
	case reflect.Pointer:
		if !value.IsNil() {
			known.fill(value.Elem())
		}
	case reflect.Struct:
		for _, i := range known.of(value.Type()) {
			known.fill(value.Field(i))
		}
	case reflect.Map:
		if value.IsNil() {
			value.Set(reflect.MakeMap(value.Type()))
		}
	case reflect.Slice:
		if value.IsNil() {
			value.Set(reflect.MakeSlice(value.Type(), 0, 0))
		}
		if element := value.Type().Elem(); element.Kind() == reflect.Struct && len(known.of(element)) > 0 {
			for i := range value.Len() {
				known.fill(value.Index(i))
			}
		}
	default:
	}
}

func (known listFields) of(t reflect.Type) []int {
	fields, met := known[t]
	for i := 0; !met && i < t.NumField(); i++ {
		if field := t.Field(i); field.IsExported() && known.holdsLists(field.Type) {
			fields = append(fields, i)
		}
	}
	if !met {
		known[t] = fields
	}
	return fields
}

func (known listFields) holdsLists(t reflect.Type) bool {
	if t.Kind() == reflect.Pointer {
		return known.holdsLists(t.Elem())
	}
	return t.Kind() == reflect.Map || t.Kind() == reflect.Slice || t.Kind() == reflect.Struct && len(known.of(t)) > 0
}
