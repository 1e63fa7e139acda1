package compare

import "reflect"

// fillEmpty replaces nil lists and maps by empty ones, so that JSON never has
// null for a list.
func fillEmpty(result *Result) { fillerOf(reflect.TypeFor[Result]())(reflect.ValueOf(result).Elem()) }

// fillerOf does that for the values of a type. It is nil if they hold neither.
func fillerOf(t reflect.Type) func(reflect.Value) {
	switch t.Kind() {
	case reflect.Pointer:
		if fill := fillerOf(t.Elem()); fill != nil {
			return func(pointer reflect.Value) {
				if !pointer.IsNil() {
					fill(pointer.Elem())
				}
			}
		}
	case reflect.Struct:
		return structFiller(t)
	case reflect.Map:
		return func(m reflect.Value) {
			if m.IsNil() {
				m.Set(reflect.MakeMap(t))
			}
		}
	case reflect.Slice:
		return listFiller(t)
	default:
	}
	return nil
}

func structFiller(t reflect.Type) func(reflect.Value) {
	var fields []int
	var fills []func(reflect.Value)
	for i := range t.NumField() {
		if field := t.Field(i); field.IsExported() {
			if fill := fillerOf(field.Type); fill != nil {
				fields, fills = append(fields, i), append(fills, fill)
			}
		}
	}
	if fields == nil {
		return nil
	}
	return func(value reflect.Value) {
		for n, i := range fields {
			fills[n](value.Field(i))
		}
	}
}

func listFiller(t reflect.Type) func(reflect.Value) {
	empty := reflect.MakeSlice(t, 0, 0)
	var fill func(reflect.Value)
	if t.Elem().Kind() == reflect.Struct {
		fill = fillerOf(t.Elem())
	}
	return func(list reflect.Value) {
		if list.IsNil() {
			list.Set(empty)
		}
		for i := 0; fill != nil && i < list.Len(); i++ {
			fill(list.Index(i))
		}
	}
}
